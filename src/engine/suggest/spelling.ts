// Finds the name that a word misspells among very many, without comparing it with them all.
import { nearest } from '../../util/nearest.ts';

/** How many names on each side of a word's place are compared with it. */
const REACH = 8;
const LONGEST = 200;

const reversed = (text: string): string => text.split('').reverse().join('');

/** Numbered things are not misspellings of one another, so only names with the same numbers are compared. */
export const numbersIn = (name: string): string => name.match(/\d+/g)?.join() ?? '';

function around(sorted: readonly string[], word: string): string[] {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as string) < word) low = middle + 1;
    else high = middle;
  }
  return sorted.slice(Math.max(0, low - REACH), low + REACH);
}

/** A typo leaves the start or the end of a name intact, so the right name sorts near it, either forwards or reversed. */
export class Spellings {
  readonly #forwards: string[];
  readonly #backwards: string[];

  /** The names are in lower case. */
  constructor(names: Iterable<string>) {
    this.#forwards = [...names].sort();
    this.#backwards = this.#forwards.map(reversed).sort();
  }

  nearest(word: string): string | undefined {
    if (word.length > LONGEST) return undefined;
    const near = [...around(this.#forwards, word), ...around(this.#backwards, reversed(word)).map(reversed)];
    return nearest(word, near, Math.min(3, Math.floor(word.length / 4)));
  }
}
