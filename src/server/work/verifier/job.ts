// Requests what is wanted of one host. A job runs in one process at a time, which is what holds the host's pace everywhere.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { unanswered } from '../../../model/outcome.ts';
import { isInDoubt } from '../../../sources/common/links.ts';
import { batched } from '../../../util/batch.ts';
import { hostId, LIFETIME, quietId, withSighting } from '../../records/verifier/rules.ts';
import type { Context } from '../../store/context.ts';
import type { JobKind } from '../../store/queue/jobs.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { AnswerRow } from '../../store/schema/verifier.ts';
import { perProcess } from './per-process.ts';
import { type Result, Shift } from './request-thread.ts';

const HOSTS_AT_ONCE = 128;
/** Handed to the thread, which lets four run. The others stand ready, or wait for their second try. */
const IN_HAND = 32;
const LOOK_AGAIN_MS = 250;
const LEFT_ALONE = unanswered({
  reason: 'rate-limited',
  evidence: 'The host keeps asking for fewer requests, so it was left alone.',
});

interface Answered {
  row: AnswerRow;
  quietUntil: number;
}

const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);

/** Rows are written in the order of their ids, so that two processes never wait for each other. */
async function store({ db, now }: Context, answered: readonly Answered[]): Promise<undefined[]> {
  const hosts = new Map<string, number>();
  for (const { row, quietUntil } of answered) {
    hosts.set(hostId(row.region, row.host), 0);
    if (quietUntil > now()) hosts.set(quietId(row), quietUntil);
  }
  const stillWanted = sql`answers."wantedSince" > excluded."checkedAt"`;
  await db.transaction().execute(async (trx) => {
    await trx
      .insertInto('answers')
      .values(answered.map(({ row }) => row).sort(byId))
      .onConflict((conflict) =>
        conflict
          .column('id')
          .doUpdateSet((eb) => ({
            checkedAt: eb.ref('excluded.checkedAt'),
            part: eb.ref('excluded.part'),
            history: eb.ref('excluded.history'),
            queuedAt: sql`case when ${stillWanted} then answers."queuedAt" end`,
            wantsBrowser: sql`case when ${stillWanted} then answers."wantsBrowser" else 0 end`,
          }))
          // A process that was frozen must not put back what it saw long ago.
          .whereRef('answers.checkedAt', '<=', 'excluded.checkedAt'),
      )
      .execute();
    await trx
      .insertInto('hosts')
      .values([...hosts].map(([id, quietUntil]) => ({ id, quietUntil, answeredAt: now() })).sort(byId))
      .onConflict((conflict) =>
        conflict
          .column('id')
          .doUpdateSet((eb) => ({ answeredAt: eb.ref('excluded.answeredAt'), quietUntil: eb.ref('excluded.quietUntil') })),
      )
      .execute();
  });
  return answered.map(() => undefined);
}

const storing = perProcess((context) => batched(200, (answered: readonly Answered[]) => store(context, answered)));
const shifts = perProcess(() => new Map<number, Shift>());

function joinShift(context: Context, trusted: number): Shift {
  let shift = shifts(context).get(trusted);
  if (!shift || shift.over) {
    shift = new Shift(trusted ? context.config.allowNetwork : [], (err) => context.log.error({ err }, 'the verifier failed'));
    shifts(context).set(trusted, shift);
  }
  return shift.join();
}

/** What only a browser could settle is not put back in doubt by a plain request. */
function needsBrowser(row: AnswerRow): boolean {
  const before = fromJson(row.part)?.outcome;
  return row.wantsBrowser === 1 || (before?.seenInBrowser === true && !isInDoubt(before));
}

const waitingOn = ({ db, config }: Context, host: string, limit: number): Promise<AnswerRow[]> =>
  db
    .selectFrom('answers')
    .selectAll()
    .where((eb) => eb.and({ region: config.region, host }))
    .where('queuedAt', 'is not', null)
    .orderBy('queuedAt')
    .limit(limit)
    .execute();

async function workOn(context: Context, host: string, stop: AbortSignal): Promise<void> {
  const { db, now } = context;
  const [first] = await waitingOn(context, host, 1);
  if (!first) return;
  const known = await db.selectFrom('hosts').selectAll().where('id', '=', quietId(first)).executeTakeFirst();
  let quietUntil = known?.quietUntil ?? 0;
  const shift = joinShift(context, first.trusted);
  const inHand = new Map<string, Promise<void>>();
  let failure: unknown;

  async function answer(row: AnswerRow): Promise<void> {
    // The asker's clock may be ahead of ours.
    const checkedAt = Math.max(now(), row.wantedSince);
    const browser = needsBrowser(row);
    const { part, givenUp }: Result =
      now() < quietUntil
        ? { part: { outcome: LEFT_ALONE, goesOn: false, hadBrowser: browser }, givenUp: false }
        : await shift.request({ url: row.url, kind: row.kind, browser });
    if (stop.aborted) return;
    if (givenUp) quietUntil = now() + LIFETIME.fails;
    const history = toJson(withSighting(fromJson(row.history), part.outcome, checkedAt));
    await storing(context)({ row: { ...row, checkedAt, part: toJson(part), history, queuedAt: null }, quietUntil });
  }

  try {
    // Two threads on one host would double its pace, so a job keeps to one, and the next job takes what is left.
    for (let ends = false; !ends && !shift.over && !stop.aborted && !failure; ) {
      // A row that is answered while it is being read here would look as if it still waited.
      const busy = new Set(inHand.keys());
      for (const row of busy.size <= IN_HAND / 2 ? await waitingOn(context, host, IN_HAND) : []) {
        ends ||= row.trusted !== first.trusted;
        if (ends || busy.has(row.id)) continue;
        const answering = answer(row).catch((error: unknown) => {
          failure = error;
        });
        inHand.set(
          row.id,
          answering.finally(() => inHand.delete(row.id)),
        );
      }
      if (inHand.size > 0) await Promise.race([...inHand.values(), sleep(LOOK_AGAIN_MS)]);
      else ends ||= busy.size === 0;
    }
  } finally {
    while (inHand.size > 0 && !stop.aborted) await Promise.race([...inHand.values(), sleep(LOOK_AGAIN_MS)]);
    // What the thread still has in hand ends with it, and stays wanted.
    shift.over ||= stop.aborted;
    shift.leave();
  }
  if (failure) throw failure;
}

export const verifyJob: JobKind = {
  concurrency: () => HOSTS_AT_ONCE,
  async due({ db, config: { region } }, limit) {
    const hosts = await db
      .selectFrom('answers')
      .select('host')
      .where('region', '=', region)
      .where('queuedAt', 'is not', null)
      .groupBy('host')
      .orderBy((eb) => eb.fn.min('queuedAt'))
      .limit(limit)
      .execute();
    return hosts.map(({ host }) => ({ id: host, region }));
  },
  work: workOn,
};
