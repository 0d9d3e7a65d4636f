// Verdicts on a list of URLs. Each workspace confirms its own failures.

import { resolver } from '../../engine/extract/resolve.ts';
import { UrlFilter } from '../../engine/probe/url-filter.ts';
import { createJudge } from '../../engine/verdict/policy.ts';
import { maskSecrets } from '../../engine/verdict/secrets.ts';
import { type Cause, finalUrlOf, type Outcome, unanswered } from '../../model/outcome.ts';
import type { Reason } from '../../model/reasons.ts';
import type { ReportLink } from '../../model/report.ts';
import { toMilliseconds } from '../../model/settings/values.ts';
import type { Kind } from '../../model/vocabulary.ts';
import { LONGEST_URL, MOST_HOPS, type Reply } from '../../sources/verifier/question.ts';
import { OUT_OF_CREDITS } from '../../sources/verifier/source.ts';
import { networkOf } from '../records/accounts/workspaces.ts';
import { reserve, settleReservation } from '../records/credits/reservations.ts';
import { requestedAs } from '../records/verifier/rules.ts';
import type { Context } from '../store/context.ts';
import { idOf, newId } from '../store/ids.ts';
import { saveRows } from '../store/rows.ts';
import { fromJson } from '../store/schema/json.ts';
import { MINUTE } from '../store/time.ts';
import { askerFor } from './verifier/ask.ts';
import { metered } from './verifier/meter.ts';

export interface VerificationRequest {
  urls: string[];
  kind: Kind;
  secondOpinion: boolean;
}

export interface Verification
  extends Pick<ReportLink, 'url' | 'verdict' | 'reason' | 'status' | 'evidence' | 'method' | 'finalUrl'> {
  /** With `awaiting-confirmation`: the failure that was seen. */
  suspected?: Reason;
  redirects: ReportLink['redirects'][number][];
  notes: ReportLink['notes'][number][];
}

const INVALID: Cause = { reason: 'invalid-url', evidence: 'It is not a valid web address.' };
const NOT_SHARED: Cause = { reason: 'carries-token', evidence: 'It carries a secret, so it is not for a shared verifier.' };
const TOO_LONG: Cause = { reason: 'over-limit', evidence: 'The URL is longer than 2 KB.' };
const LONGEST_CALL = 3 * MINUTE;

const judge = createJudge();
const filter = new UrlFilter({});

/** Without its fragment. Undefined if it is no web address. */
function canonical(given: string): string | undefined {
  const found = /^\s*https?:\/\//i.test(given) ? resolver('http://unused.invalid/', undefined, 'utf-8')(given) : undefined;
  return found?.valid ? found.url : undefined;
}

function outcomeOf(url: string, kind: Kind, reply: Reply): Outcome | undefined {
  if ('outcome' in reply) return reply.outcome;
  if (reply.state === 'late') return undefined;
  return unanswered(
    reply.state === 'out-of-credits'
      ? OUT_OF_CREDITS
      : url.length > LONGEST_URL
        ? TOO_LONG
        : (filter.skipReason(url, kind, false) ?? NOT_SHARED),
  );
}

function verificationOf(given: string, url: string, outcome: Outcome, confirmed: boolean): Verification {
  const { verdict, reason, evidence, notes } = judge(url, outcome, false);
  const { status, method, redirects } = outcome;
  const finalUrl = maskSecrets(finalUrlOf(url, outcome));
  const seen = {
    url: maskSecrets(given),
    verdict,
    reason,
    status,
    evidence,
    method,
    redirects: [...redirects],
    finalUrl,
    notes: [...notes],
  };
  const awaits = verdict === 'broken' && !confirmed && reason !== 'no-such-host' && reason !== 'invalid-url';
  return awaits ? { ...seen, verdict: 'unverified', reason: 'awaiting-confirmation', suspected: reason } : seen;
}

/** Those that are known in time, in the order given. */
export async function verify(
  context: Context,
  workspaceId: string,
  request: VerificationRequest,
  signal: AbortSignal,
): Promise<Verification[]> {
  const { db, now } = context;
  const { kind, secondOpinion: browser } = request;
  const given = new Map(request.urls.map((text) => [text, canonical(text)]));
  const urls = [...new Set(given.values())].filter((url) => url !== undefined);
  if (urls.length === 0) return [...given.keys()].map((text) => verificationOf(text, text, unanswered(INVALID), true));

  const idFor = (url: string): string => idOf(workspaceId, requestedAs(kind), url);
  const { defaults } = await db
    .selectFrom('workspaces')
    .select('defaults')
    .where('id', '=', workspaceId)
    .executeTakeFirstOrThrow();
  const confirmAfter = Math.round(toMilliseconds(fromJson(defaults).confirmAfter ?? '10m'));
  const stored = await db.selectFrom('suspicions').selectAll().where('id', 'in', urls.map(idFor)).execute();
  const suspected = new Map(stored.map(({ id, since }) => [id, since]));
  const startedAt = now();
  /** Once it has come: from when a second failure confirms the first. */
  const secondLook = (url: string): number | undefined => {
    const due = (suspected.get(idFor(url)) ?? Number.POSITIVE_INFINITY) + confirmAfter;
    return due <= startedAt ? due : undefined;
  };

  const cost = { most: urls.length, estimate: urls.length, expiresAt: startedAt + LONGEST_CALL };
  const reservation = await reserve(context, { id: newId(), workspaceId, subject: 'API', runId: null, monitorId: null, ...cost });
  const network = await networkOf(context, workspaceId);
  const ask = await metered(context, reservation?.id, askerFor(context, { workspaceId, network, signal, since: secondLook }));
  const replies = await Promise.all(urls.map((url) => ask({ url, kind, browser, hops: MOST_HOPS })));
  if (reservation) await settleReservation(context, reservation.id);
  const outcomes = new Map(urls.map((url, at) => [url, outcomeOf(url, kind, replies[at] as Reply)]));

  const withVerdict = (...verdicts: string[]): string[] =>
    [...outcomes]
      .flatMap(([url, outcome]) => (outcome && verdicts.includes(judge(url, outcome, false).verdict) ? idFor(url) : []))
      .sort();
  const failing = withVerdict('broken').map((id) => ({ id, workspaceId, since: suspected.get(id) ?? now(), lastSeen: now() }));
  await saveRows(db, 'suspicions', failing);
  const cleared = withVerdict('ok', 'redirect').filter((id) => suspected.has(id));
  if (cleared.length > 0) await db.deleteFrom('suspicions').where('id', 'in', cleared).execute();

  return [...given].flatMap(([text, url]) => {
    const outcome = url ? outcomes.get(url) : unanswered(INVALID);
    return outcome ? verificationOf(text, url ?? text, outcome, url !== undefined && secondLook(url) !== undefined) : [];
  });
}
