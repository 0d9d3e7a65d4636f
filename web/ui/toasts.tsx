import { CircleAlert, CircleCheck } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';

interface Toast {
  text: string;
  tone: 'good' | 'bad';
}

let current: Toast | undefined;
let timer: number | undefined;
const listeners = new Set<() => void>();

function show(next: Toast | undefined): void {
  current = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function toast(text: string, tone: Toast['tone'] = 'good'): void {
  clearTimeout(timer);
  show({ text, tone });
  timer = window.setTimeout(() => show(undefined), tone === 'bad' ? 10_000 : 5000);
}

export function Toasts(): ReactNode {
  const shown = useSyncExternalStore(subscribe, () => current);
  return (
    <div className="toasts" role="status">
      {shown && (
        <p className="toast">
          {shown.tone === 'bad' ? <CircleAlert /> : <CircleCheck />}
          {shown.text}
        </p>
      )}
    </div>
  );
}
