// The API's verdicts, reasons and notes, for people who never open a terminal.

import { omissionOf } from '../../src/model/reasons.ts';
import type { NotChecked, ScanLink, Verdict } from '../api/schema';
import { counted } from '../ui/format.ts';
import type { Tone } from '../ui/text.tsx';

export interface Standing {
  label: string;
  tone: Tone;
}

export const VERDICTS: Record<Verdict, Standing> = {
  broken: { label: 'Broken', tone: 'bad' },
  blocked: { label: 'Blocked', tone: 'doubt' },
  unverified: { label: 'Unverified', tone: 'doubt' },
  redirect: { label: 'Redirect', tone: 'good' },
  skipped: { label: 'Not checked', tone: 'plain' },
  ok: { label: 'OK', tone: 'good' },
};

export const WHY_DOUBTS_DO_NOT_COUNT =
  'These do not count as broken: their sites turned the checker away or gave no clear answer, and they may well work for a person.';

export const NOTES: Record<ScanLink['notes'][number], string> = {
  'missing-fragment': 'The page opens, but the #section that the link names is not on it.',
  'redirected-to-home': 'It redirects to a home page, which often means that the page is gone.',
  'mixed-content': 'It is loaded over http into an https page, which browsers may refuse.',
  'incomplete-chain': 'The server leaves out a part of its certificate chain, which some clients need.',
  'partly-read': 'Only a part of it could be read.',
};

export const SUGGESTIONS: Record<string, string> = {
  redirect: 'Link to its new address',
  'letter-case': 'Use its real letter case',
  'nearest-page': 'The nearest page is',
  'nearest-fragment': 'The nearest section is',
  scheme: 'Add its scheme',
  archive: 'Link to an archived copy',
};

export function gapOf({ reason, count }: Pick<NotChecked, 'reason' | 'count'>): string {
  const { noun, which } = omissionOf(reason);
  return `${counted(count, noun)} ${which}`;
}
