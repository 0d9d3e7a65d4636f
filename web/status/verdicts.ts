// How the dashboard shows a verdict.
import { VERDICT_LABELS } from '../../src/model/labels.ts';
import type { Verdict } from '../api/schema';
import type { Tone } from '../ui/text.tsx';

export interface Status {
  label: string;
  tone: Tone;
}

const TONES: Record<Verdict, Tone> = {
  broken: 'bad',
  blocked: 'doubt',
  unverified: 'doubt',
  redirect: 'good',
  skipped: 'plain',
  ok: 'good',
};

export const verdictStatus = (verdict: Verdict): Status => ({ label: VERDICT_LABELS[verdict].label, tone: TONES[verdict] });

export const WHY_NOT_BROKEN =
  'These do not count as broken: their sites refused the checker or gave no clear answer, and they may well work for a person.';
