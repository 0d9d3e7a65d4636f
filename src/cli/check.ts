import { DEFAULT_FAIL_ON } from '../report/findings.ts';
import { type Outcome, outcomeOf } from '../report/outcome.ts';
import { UsageError } from '../usage-error.ts';
import { parseInvocation } from './flags.ts';
import { interruptSignal } from './interrupt.ts';
import { planOutputs } from './output-plan.ts';
import { checkOutputs, writeReports } from './outputs.ts';
import { startDisplay } from './progress.ts';

const EXIT_CODES: Record<Outcome, number> = { passed: 0, 'not-made': 1, failed: 2, interrupted: 130 };

export async function run(args: string[]): Promise<number> {
  // A failed write is handled where it is made. Unheard, the event would end the process with a stack trace.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const invocation = parseInvocation(args);
  if (!invocation) return 0;
  const { targets, flags: settings } = invocation;
  if (!targets.length) throw new UsageError('Name a URL, a folder or a file to check, as in: linkproof check example.com');
  if (settings.verbose && settings.quiet) throw new UsageError('--verbose and --quiet cannot be used together.');

  const outputs = planOutputs(settings.format, settings.output);
  const inputs = [...targets, settings.pagesFrom, settings.caFile, settings.cache].filter((path) => path !== undefined);
  await checkOutputs(outputs, inputs, settings.baseline);

  const { runCheck } = await import('../check.ts');
  const display = startDisplay(process.stderr, settings);
  const options = { ...settings, ...display.listeners, signal: interruptSignal() };
  const report = await runCheck(targets, options, { trustStart: true }).finally(display.stop);

  const { failOn = DEFAULT_FAIL_ON, verbose, quiet } = settings;
  await writeReports(report, outputs, { failOn, verbose, quiet });
  return EXIT_CODES[outcomeOf(report, failOn)];
}
