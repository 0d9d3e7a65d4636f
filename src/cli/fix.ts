// `linkproof fix`: checks local files, and mends their links.
import { createInterface } from 'node:readline';
import { diffOf } from '../fix/diff.ts';
import { type Draft, draftOf, type Edit, edited, save, type Wish, wishesOf } from '../fix/edits.ts';
import type { Report } from '../model/report.ts';
import { DEFINITIONS, SETTING_NAMES, type SettingName } from '../model/settings/schema.ts';
import { newPen, type Pen } from '../report/terminal.ts';
import { adviceOf, positionOf } from '../report/wording.ts';
import { sortTargets } from '../sources/files/sort-targets.ts';
import { describeFileError } from '../util/file-errors.ts';
import { counted } from '../util/plain-text.ts';
import { UsageError } from '../util/usage-error.ts';
import { newCommand } from './arguments.ts';
import { checkTargets } from './check-targets.ts';
import { configure } from './configure.ts';
import { parseInvocation, withSettings } from './flags.ts';
import { interruptSignal } from './interrupt.ts';
import { lookOf } from './outputs.ts';
import { startDisplay } from './progress.ts';

const ALSO: readonly SettingName[] = ['baseUrl', 'root', 'within', 'cache', 'cacheTtl'];
const FLAGS = SETTING_NAMES.filter(
  (name) => ['What', 'How much', 'How'].includes(DEFINITIONS[name].group) || ALSO.includes(name),
);

/** Resolves to whether a guess is to be applied. */
type Asker = (draft: Draft, guess: Edit) => Promise<boolean>;

interface Tally {
  links: number;
  files: number;
  guesses: number;
  failures: number;
}

function asking(signal: AbortSignal): { ask: Asker; close: () => void } {
  const pen = newPen(lookOf(process.stderr).colour);
  const input = createInterface({ input: process.stdin, signal });
  const answers = input[Symbol.asyncIterator]();
  let quit = false;
  const ask: Asker = async (draft, guess) => {
    if (quit) return false;
    process.stderr.write(`${diffOf(draft, [guess], pen)}Apply this guess? [y]es, [N]o, [q]uit asking: `);
    const { value = 'q' } = await answers.next();
    process.stderr.write('\n');
    quit = /^\s*q/i.test(value);
    return /^\s*y(?:es)?\s*$/i.test(value);
  };
  return { ask, close: () => input.close() };
}

function summaryOf({ links, files, guesses }: Tally, { summary }: Report, wrote: boolean): string[] {
  const amount = `${counted(links, 'link')} in ${counted(files, 'file')}`;
  return [
    links ? (wrote ? `Fixed ${amount}.` : `Would fix ${amount}. Apply this with --write.`) : 'Nothing has a sure fix.',
    guesses ? `${counted(guesses, 'guess', 'guesses')} left alone. Go through them one by one with --interactive.` : '',
    summary.broken
      ? `${counted(summary.broken, 'link was', 'links were')} broken before any fix; linkproof check lists what is left.`
      : '',
    summary.complete ? '' : 'Not everything was checked; linkproof check says why.',
  ].filter(Boolean);
}

interface Fixing {
  write: boolean;
  ask: Asker | undefined;
  pen: Pen;
  signal: AbortSignal;
  tally: Tally;
}

async function fixFile(path: string, wishes: readonly Wish[], { write, ask, pen, signal, tally }: Fixing): Promise<void> {
  const wanted = wishes.filter(({ suggestion }) => suggestion.sure || ask);
  tally.guesses += wishes.length - wanted.length;
  if (!wanted.length) return;
  const draft = await draftOf(path, wanted);
  for (const { place, suggestion } of draft.unmet)
    process.stderr.write(pen.prose('', `${positionOf(place)} has to be changed by hand. ${adviceOf(suggestion)}`));
  const edits: Edit[] = [];
  for (const edit of draft.edits) if (edit.suggestion.sure || (await ask?.(draft, edit))) edits.push(edit);
  if (!edits.length || signal.aborted) return;
  const result = await edited(draft, edits);
  if (write) await save(draft, result);
  process.stdout.write(diffOf(draft, edits, pen));
  tally.links += new Set(edits.map(({ index }) => index)).size;
  tally.files++;
}

export async function run(args: string[]): Promise<number> {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const command = newCommand('fix', 'Shows the sure fixes for the links in local files, and applies them with --write.')
    .usage('<folder | file>... [options]')
    .option('-w, --write', 'apply the sure fixes')
    .option('-i, --interactive', 'apply the sure fixes, and ask about each guess');
  const invocation = parseInvocation(args, withSettings(command, FLAGS));
  if (!invocation) return 0;
  const { targets } = invocation;
  if (!targets.length || sortTargets(targets).urls.length)
    throw new UsageError('Name folders or files to fix, as in: linkproof fix README.md docs/');
  const { baseline: _, ...settings } = (await configure(invocation)).settings;

  const signal = interruptSignal();
  const display = startDisplay(process.stderr, settings);
  const report = await checkTargets(targets, { ...settings, ...display.listeners, signal }, { testsRedirects: true }).finally(
    display.stop,
  );
  const pen = newPen(lookOf(process.stdout).colour);
  const { write, interactive } = command.opts<{ write?: true; interactive?: true }>();
  const questions = interactive && !signal.aborted ? asking(signal) : undefined;
  const tally: Tally = { links: 0, files: 0, guesses: 0, failures: 0 };
  const fixing: Fixing = { write: write ?? interactive ?? false, ask: questions?.ask, pen, signal, tally };
  for (const [path, wishes] of wishesOf(report)) {
    if (signal.aborted) break;
    await fixFile(path, wishes, fixing).catch((error: unknown) => {
      tally.failures++;
      process.stderr.write(pen.prose('', `${path} was left as it is: ${describeFileError(error)}.`));
    });
  }
  questions?.close();

  const lines = [...report.notices, ...(report.problem ? [report.problem.message] : summaryOf(tally, report, fixing.write))];
  process.stdout.write((tally.files ? '\n' : '') + lines.map((line) => pen.prose('', line)).join(''));
  return signal.aborted ? 130 : tally.failures || report.problem ? 1 : 0;
}
