import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { blockedLinksNotice } from '../model/messages.ts';
import { DEFAULT_FAIL_ON } from '../report/findings.ts';
import { type RunResult, runResultOf } from '../report/result.ts';
import { isSignedIn } from '../sources/verifier/login-path.ts';
import { UsageError } from '../util/usage-error.ts';
import { type CommandOptions, checkTargets } from './check-targets.ts';
import { configure } from './configure.ts';
import { parseInvocation } from './flags.ts';
import { interruptSignal } from './interrupt.ts';
import { type Output, planOutputs } from './output-plan.ts';
import { checkOutputs, ignoreStreamErrors, writeReports } from './outputs.ts';
import { startDisplay } from './progress.ts';
import { tuneRuntime } from './runtime.ts';

const EXIT_CODES: Record<RunResult, number> = { passed: 0, 'cannot-check': 1, failed: 2, interrupted: 130 };

/** With `--baseline last.json -o last.json`, the first run has nothing to compare with. */
const awaitsFirstBaseline = (baseline: string | undefined, outputs: readonly Output[]): boolean =>
  baseline !== undefined && !existsSync(baseline) && outputs.some(({ path }) => resolve(path) === resolve(baseline));

export async function run(args: string[]): Promise<number> {
  ignoreStreamErrors();
  const invocation = parseInvocation(args);
  if (!invocation) return 0;
  const { settings, file, targets, trustsTargets } = await configure(invocation);
  if (!targets.length && !invocation.flags.skipMissing) {
    if (!invocation.defaultTarget)
      throw new UsageError('Name a URL, a folder or a file to check, as in: linkproof check example.com');
    targets.push(invocation.defaultTarget);
  }
  if (settings.verbose && settings.quiet) throw new UsageError('--verbose and --quiet cannot be used together.');

  const outputs = planOutputs(settings.format, settings.output);
  const inputs = [...targets, file, settings.pagesFrom, settings.caFile, settings.cache].filter((path) => path !== undefined);
  await checkOutputs(outputs, inputs, settings.baseline);
  if (awaitsFirstBaseline(settings.baseline, outputs)) delete settings.baseline;

  const remote = isSignedIn() ? await (await import('../sources/verifier/client.ts')).remoteVerifier(settings) : undefined;
  const display = startDisplay(process.stderr, settings);
  const options = { ...settings, ...display.listeners, signal: interruptSignal() };
  const command: CommandOptions = {
    verifier: remote?.source,
    trustStart: trustsTargets,
    onTargets: ({ urls }) => tuneRuntime(urls.length > 0),
  };
  const report = await checkTargets(targets, options, command).finally(display.stop);
  const untried = [...(settings.secondOpinion ? [] : ['browser' as const]), ...(remote ? [] : ['verifier' as const])];
  report.notices.push(...((await remote?.end()) ?? []), ...blockedLinksNotice(report, untried, 'command'));

  const { failOn = DEFAULT_FAIL_ON, verbose, quiet } = settings;
  await writeReports(report, outputs, { failOn, verbose, quiet });
  return EXIT_CODES[runResultOf(report, failOn)];
}
