// The client through which a signed-in command uses a server's verifier.
import * as z from 'zod/mini';
import { planOf } from '../../engine/crawl/plan.ts';
import { addressGuard } from '../../engine/net/addresses.ts';
import { endpointOf } from '../../engine/net/proxy.ts';
import type { ProbeContext, Source } from '../../engine/probe/context.ts';
import type { Settings } from '../../model/settings/schema.ts';
import { batched } from '../../util/batch.ts';
import { counted, grouped } from '../../util/plain-text.ts';
import { call, type Login, readLogin } from './login.ts';
import { loginPath } from './login-path.ts';
import { type Ask, DECLINED, LATE, MOST_QUESTIONS, type Question, type Reply, replySchema } from './question.ts';
import { matchesVerifierSettings, verifierSource } from './source.ts';

/** After this long without an answer from the server, the waiting links are checked locally. */
const STALL_MS = 8000;
/** The server closes a run's reservation after a few minutes without a request. */
const KEEP_ALIVE_MS = 60_000;

const startResponse = z.object({ reservation: z.nullable(z.object({ id: z.string(), estimate: z.int() })) });
const answersResponse = z.object({ items: z.array(replySchema) });
const endResponse = z.object({ charged: z.int(), balance: z.nullable(z.int()) });

const isPublicAddress = addressGuard();

/** A name that does not resolve here may be on an intranet, so it is not sent to the server. */
async function isOnInternet(url: string, { network }: ProbeContext): Promise<boolean> {
  const addresses = await network.connector.dns.resolve(endpointOf(url).hostname).catch(() => []);
  return addresses.length > 0 && addresses.every(isPublicAddress);
}

/** One run's exchange with the server. It starts with the first question. */
class VerifierSession {
  readonly #login: Login;
  readonly #settings: Settings;
  readonly #late = new Set<string>();
  readonly #ended = new AbortController();
  readonly #send = batched(MOST_QUESTIONS, (questions: readonly Question[]) => this.#sendBatch(questions));
  #starting: Promise<z.infer<typeof startResponse>> | undefined;
  #lastAnswerAt = 0;
  #failure: string | undefined;

  constructor(login: Login, settings: Settings) {
    this.#login = login;
    this.#settings = settings;
  }

  async ask(question: Question): Promise<Reply> {
    for (const askedAt = performance.now(); !this.#failure; ) {
      const reply = await this.#send(question);
      if (reply.state !== 'late') return reply;
      if (performance.now() - Math.max(askedAt, this.#lastAnswerAt) > STALL_MS) break;
    }
    this.#late.add(question.url);
    return LATE;
  }

  /** Ends the credit reservation, and resolves to the report's notices. */
  async end(): Promise<string[]> {
    const [failure, late] = [this.#failure, this.#late.size];
    this.#ended.abort();
    const { server } = this.#login;
    const here = `${counted(late, 'link was', 'links were')} checked from this machine`;
    if (failure) return [`${server} could not be used, so ${here}. ${failure}`];
    const notices = late > 0 ? [`${server} did not answer in time, so ${here}.`] : [];
    const reservation = (await this.#starting?.catch(() => undefined))?.reservation;
    if (!reservation) return notices;
    const bill = await call(this.#login, 'verifier/end', { reservation: reservation.id }, endResponse).catch(() => undefined);
    if (!bill || bill.balance === null) return notices;
    const cost = `This run cost ${counted(bill.charged, 'credit')} (the estimate was ${grouped(reservation.estimate)})`;
    return [...notices, `${cost}, which leaves ${grouped(bill.balance)} this month.`];
  }

  async #start(): Promise<z.infer<typeof startResponse>> {
    const { maxPages: pageLimit } = planOf(this.#settings);
    const start = await call(this.#login, 'verifier/start', { pageLimit }, startResponse, this.#ended.signal);
    const keepAlive = start.reservation && setInterval(() => this.#sendBatch([]), KEEP_ALIVE_MS).unref();
    if (keepAlive) this.#ended.signal.addEventListener('abort', () => clearInterval(keepAlive));
    return start;
  }

  async #sendBatch(questions: readonly Question[]): Promise<Reply[]> {
    try {
      if (this.#failure) return questions.map(() => LATE);
      this.#starting ??= this.#start();
      const body = { reservation: (await this.#starting).reservation?.id, questions };
      const { items } = await call(this.#login, 'verifier/answers', body, answersResponse, this.#ended.signal);
      if (items.some(({ state }) => state !== 'late')) this.#lastAnswerAt = performance.now();
      // Marked as cached: it says nothing of this machine's network, and --cache must not store it as new.
      const remote = (reply: Reply): Reply =>
        'outcome' in reply ? { ...reply, outcome: { ...reply.outcome, cached: true } } : reply;
      return questions.map((_, at) => remote(items[at] ?? DECLINED));
    } catch (error) {
      this.#failure ??= (error as Error).message;
      return questions.map(() => LATE);
    }
  }
}

export interface RemoteVerifier {
  source?: Source;
  /** Resolves to the report's notices. */
  end(): Promise<string[]>;
}

/** The verifier of the stored login, if this run can use it. */
export async function remoteVerifier(settings: Settings): Promise<RemoteVerifier> {
  const { level = 'full', offline, external } = settings;
  if ((level !== 'surface' && level !== 'full') || offline || external === false || !matchesVerifierSettings(settings))
    return { end: async () => [] };
  const login = await readLogin();
  if (!login) {
    const notice = `${loginPath()} holds no login, so all was checked from this machine. Run linkproof login, or logout.`;
    return { end: async () => [notice] };
  }
  const session = new VerifierSession(login, settings);
  const askFor =
    (context: ProbeContext): Ask =>
    async (question) => {
      const reply = (await isOnInternet(question.url, context)) ? await session.ask(question) : DECLINED;
      // The server may reach networks that this run may not, so a redirect into one is checked locally.
      for (const { to } of 'outcome' in reply ? reply.outcome.redirects : []) {
        if (!URL.canParse(to) || !(await isOnInternet(to, context))) return DECLINED;
      }
      return reply;
    };
  return {
    source: (next, context) => verifierSource(askFor(context), settings, 'working')(next, context),
    end: () => session.end(),
  };
}
