// Tells a value that was made to be unguessable from one that a person wrote.

const SHORTEST_TOKEN = 16;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const ALPHABET = /^(?:[\w+/=.~|:-]|%2[bf]|%3[ad]|%7c)+$/i;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

export const isHex = (value: string): boolean => /^[\da-f]+$/i.test(value) && /\d/.test(value) && /\D/.test(value);

const isWord = (piece: string): boolean => piece.length >= 3 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{4}/i.test(piece);

/** Whether the runs change between cases and digits too often to be words, or cannot be pronounced. */
function isRandom(runs: readonly string[]): boolean {
  if (runs.some((run) => run.length >= SHORTEST_TOKEN && isHex(run))) return true;
  const pieces: string[] = runs.join(' ').match(PIECE) ?? [];
  if (pieces.some((piece) => piece.length >= 12 && /[b-df-hj-np-tv-xz]{7}/i.test(piece))) return true;
  const changes = pieces.length - runs.length;
  const inWords = pieces.filter(isWord).join('').length / pieces.join('').length;
  return (
    runs.some((run) => run.length >= 8) &&
    changes >= 4 &&
    (inWords < 0.7 || (inWords < 0.85 && changes * 4 >= runs.join('').length))
  );
}

/** `value` may still be percent-encoded. A file's name is no token, though it may hold a hash. */
export function isTokenShaped(value: string): boolean {
  if (value.length < SHORTEST_TOKEN) return false;
  const start = value.slice(0, 300).replace(/%\w?$/, '');
  if (!ALPHABET.test(start) || /^(?:(?:\/|%2f)[a-z-]+(?:\/|%2f)|https?(?::|%3a))|\.[a-z][a-z\d]{1,3}$/i.test(value)) return false;
  return UUID.test(start) || isRandom(start.split(/%\w\w|[^a-z\d]/i).filter(Boolean));
}

/** Words or a small number, such as a cookie's `accepted`, `dark-mode` or `Europe/Berlin`. */
export const isOrdinaryText = (value: string): boolean =>
  value.split(/%\w\w|[^\p{L}\d]/u).every((word) => /^(?:\p{L}{0,20}|\d{1,4})$/u.test(word)) && !isTokenShaped(value);
