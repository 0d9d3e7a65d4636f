/** The edit distance of two strings, counting a swap of neighbours as one, or Infinity when it is above `most`. */
function distance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return Infinity;
  let older: number[] = [];
  let last: number[] = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    let best = i;
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (older[j - 2] ?? Infinity) + 1 : Infinity;
      const changed = (last[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const cost = Math.min((last[j] as number) + 1, (row[j - 1] as number) + 1, changed, swapped);
      row.push(cost);
      if (cost < best) best = cost;
    }
    if (best > most) return Infinity;
    [older, last] = [last, row];
  }
  return last[b.length] as number;
}

/** The candidate that `word` most likely misspells, if one is within `most` edits. Letter case is free. */
export function nearest(word: string, candidates: Iterable<string>, most = Math.ceil(word.length / 3)): string | undefined {
  const wanted = word.toLowerCase();
  let best: string | undefined;
  let bound = most;
  for (const candidate of candidates) {
    const edits = distance(wanted, candidate.toLowerCase(), bound);
    if (edits > bound) continue;
    best = candidate;
    bound = edits - 1;
    if (bound < 0) break;
  }
  return best;
}
