import type { Answer, Cause } from '../../model/outcome.ts';
import type { Page } from '../extract/html.ts';
import { BUCKET_CODES, CDN_ERRORS, type Signature, WALLS } from './wall-signatures.ts';

const BODY_SEARCHED = 512 * 1024;
/** A wall explains itself in a paragraph or two, and has no menu. */
const WALL_TEXT = 900;
const WALL_LINKS = 12;
const SCRIPTLESS_LENGTH = 2000;

/** On an ordinary answer, only these can show a wall. */
const WALL_HEADERS = WALLS.flatMap(({ status, headers = {} }) => (status ? [] : Object.keys(headers)));

const isRefusal = (status: number): boolean => status >= 400 && status !== 404 && status !== 410;

/** A wall that answers 200 needs a script to let anybody in, or else is tiny. */
const couldBeWall = (page: Page): boolean =>
  (page.hasScripts || page.isShorterThan(SCRIPTLESS_LENGTH)) && page.hasAtMostLinks(WALL_LINKS);

function matching(signatures: readonly Signature[], answer: Answer, page: Page | undefined): Signature | undefined {
  const { status, headers } = answer;
  // No wall answers 404, and a dead page behind one still carries its scripts.
  const mayShowWall = isRefusal(status) || (status < 400 && (page ? couldBeWall(page) : status >= 300));
  const markup = mayShowWall ? answer.body.toString('latin1', 0, BODY_SEARCHED) : '';
  return signatures.find((row) => {
    if ((row.body && !markup) || (row.status && !row.status.includes(status))) return false;
    for (const name in row.headers) {
      const value = headers[name];
      if (value === undefined || !row.headers[name]?.test(value)) return false;
    }
    if (row.title && !row.title.test(page?.title ?? '')) return false;
    if (!row.body) return true;
    if (!row.body.every((marker) => marker.test(markup))) return false;
    if (isRefusal(status) || !page) return true;
    // A marker in the visible text means that the page is an article about the wall.
    const { text } = page.outline;
    return text.length < WALL_TEXT && (text.length < 200 || !row.body.some((marker) => marker.test(text)));
  });
}

export const challengeBy = (vendor: string): Cause => ({
  reason: 'challenge',
  evidence: `A bot check by ${vendor} answered in place of the page.`,
});

/** A bot wall, whatever its status. */
export function wallIn(answer: Answer, page: Page | undefined): Cause | undefined {
  const isPlain = answer.status < 300 && !(page && couldBeWall(page));
  if (isPlain && !WALL_HEADERS.some((name) => answer.headers[name] !== undefined)) return undefined;
  const wall = matching(WALLS, answer, page);
  return wall && challengeBy(wall.vendor);
}

export function cdnErrorIn(answer: Answer, page: Page | undefined): Cause | undefined {
  const found = matching(CDN_ERRORS, answer, page);
  return (
    found && {
      reason: 'cdn-error',
      evidence: `${found.vendor} answered ${answer.status}: it could not reach the site behind it.`,
    }
  );
}

export function missingObjectIn({ status, body }: Answer): Cause | undefined {
  if (status !== 403 && status !== 409) return undefined;
  const code = /^[^<]{0,8}(?:<\?xml[^>]*>\s*)?<Error[^>]*>\s*<Code>(\w+)</.exec(body.toString('latin1', 0, 1000))?.[1];
  if (!code || !BUCKET_CODES.includes(code)) return undefined;
  return {
    reason: 'missing-object',
    evidence: `The storage bucket answered ${status} ${code}: the file is missing or not public.`,
  };
}
