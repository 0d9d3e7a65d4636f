import { Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';

const KEY = 'linkproof.theme';

const systemTheme = (): string => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');

export function applyTheme(): void {
  // A browser that blocks cookies throws on any use of storage, and must still show a public report.
  try {
    document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system';
  } catch {}
}

/** Switching to what the system has means following the system again. */
function switchTheme(): void {
  const next = (localStorage.getItem(KEY) ?? systemTheme()) === 'dark' ? 'light' : 'dark';
  if (next === systemTheme()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, next);
  applyTheme();
}

export function ThemeSwitch(): ReactNode {
  const label = 'Switch between light and dark';
  return (
    <button type="button" className="button quiet icon theme" aria-label={label} title={label} onClick={switchTheme}>
      <Moon className="by-day" />
      <Sun className="by-night" />
    </button>
  );
}
