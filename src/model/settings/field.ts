// How the dashboard's form shows a setting.

export const SECTIONS = [
  'Which pages',
  'Which links',
  'In a browser',
  'Limits and pace',
  'Requests and sign-in',
  'What counts as broken',
] as const;

export type Control =
  | { type: 'text' | 'number' | 'lines' | 'password'; example?: string }
  | { type: 'flag'; usually?: true }
  /** The first option is the usual one. */
  | { type: 'choice'; options: Record<string, string> }
  | { type: 'sitemap' | 'kinds' | 'rules' };

export type Field = Control & { section: (typeof SECTIONS)[number]; label: string; hint?: string };
