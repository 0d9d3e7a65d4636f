// A signed-in command's use of the server's verifier.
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
import { requestsAsUsual, verifying } from './source.ts';

/** When the server has answered nothing for this long, what still waits is checked here. */
const PATIENCE_MS = 8000;
/** The server settles a run that it has not heard from for a few minutes. */
const KEEP_ALIVE_MS = 60_000;

const started = z.object({ reservation: z.nullable(z.object({ id: z.string(), estimate: z.int() })) });
const answered = z.object({ items: z.array(replySchema) });
const ended = z.object({ charged: z.int(), balance: z.nullable(z.int()) });

const isPublicAddress = addressGuard();

/** A name that does not resolve here may be an intranet's, whatever the run is allowed to reach. */
async function isOnInternet(url: string, { network }: ProbeContext): Promise<boolean> {
  const addresses = await network.connector.dns.resolve(endpointOf(url).hostname).catch(() => []);
  return addresses.length > 0 && addresses.every(isPublicAddress);
}

/** One run, as the server knows it. It begins with the first question. */
class Visit {
  readonly #login: Login;
  readonly #settings: Settings;
  readonly #late = new Set<string>();
  readonly #over = new AbortController();
  readonly #send = batched(MOST_QUESTIONS, (questions: readonly Question[]) => this.#exchange(questions));
  #starting: Promise<z.infer<typeof started>> | undefined;
  #heardAt = 0;
  #failure: string | undefined;

  constructor(login: Login, settings: Settings) {
    this.#login = login;
    this.#settings = settings;
  }

  async ask(question: Question): Promise<Reply> {
    for (const askedAt = performance.now(); !this.#failure; ) {
      const reply = await this.#send(question);
      if (reply.state !== 'late') return reply;
      if (performance.now() - Math.max(askedAt, this.#heardAt) > PATIENCE_MS) break;
    }
    this.#late.add(question.url);
    return LATE;
  }

  /** Settles the credits, and resolves to what the report should say. */
  async end(): Promise<string[]> {
    const [failure, late] = [this.#failure, this.#late.size];
    this.#over.abort();
    const { server } = this.#login;
    const here = `${counted(late, 'link was', 'links were')} checked from this machine`;
    if (failure) return [`${server} could not be used, so ${here}. ${failure}`];
    const notices = late > 0 ? [`${server} did not answer in time, so ${here}.`] : [];
    const reservation = (await this.#starting?.catch(() => undefined))?.reservation;
    if (!reservation) return notices;
    const bill = await call(this.#login, 'verifier/end', { reservation: reservation.id }, ended).catch(() => undefined);
    if (!bill || bill.balance === null) return notices;
    const cost = `This run cost ${counted(bill.charged, 'credit')} (the estimate was ${grouped(reservation.estimate)})`;
    return [...notices, `${cost}, which leaves ${grouped(bill.balance)} this month.`];
  }

  async #start(): Promise<z.infer<typeof started>> {
    const { maxPages: pageLimit } = planOf(this.#settings);
    const start = await call(this.#login, 'verifier/start', { pageLimit }, started, this.#over.signal);
    const beat = start.reservation && setInterval(() => this.#exchange([]), KEEP_ALIVE_MS).unref();
    if (beat) this.#over.signal.addEventListener('abort', () => clearInterval(beat));
    return start;
  }

  async #exchange(questions: readonly Question[]): Promise<Reply[]> {
    try {
      if (this.#failure) return questions.map(() => LATE);
      this.#starting ??= this.#start();
      const body = { reservation: (await this.#starting).reservation?.id, questions };
      const { items } = await call(this.#login, 'verifier/answers', body, answered, this.#over.signal);
      if (items.some(({ state }) => state !== 'late')) this.#heardAt = performance.now();
      // What the server saw says nothing of this machine's network, and is not for --cache to keep any longer.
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
  /** Resolves to what the report should say. */
  end(): Promise<string[]>;
}

/** What a stored login adds to a run. */
export async function signedIn(settings: Settings): Promise<RemoteVerifier> {
  const { level = 'full', offline, external } = settings;
  if ((level !== 'surface' && level !== 'full') || offline || external === false || !requestsAsUsual(settings))
    return { end: async () => [] };
  const login = await readLogin();
  if (!login) {
    const notice = `${loginPath()} holds no login, so all was checked from this machine. Run linkproof login, or logout.`;
    return { end: async () => [notice] };
  }
  const visit = new Visit(login, settings);
  const askFor =
    (engine: ProbeContext): Ask =>
    async (question) => {
      const reply = (await isOnInternet(question.url, engine)) ? await visit.ask(question) : DECLINED;
      // The server may be allowed into networks that this run is not, so a hop into one is left to the run's own guard.
      for (const { to } of 'outcome' in reply ? reply.outcome.redirects : []) {
        if (!URL.canParse(to) || !(await isOnInternet(to, engine))) return DECLINED;
      }
      return reply;
    };
  return {
    source: (next, engine) => verifying(askFor(engine), settings, 'working')(next, engine),
    end: () => visit.end(),
  };
}
