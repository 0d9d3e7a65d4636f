/** A spreadsheet quotes some cells, and pads rows with empty ones. */
export function unquoteCell(line: string): string {
  let end = line.length;
  while (end > 0 && /[\s,;]/.test(line.charAt(end - 1))) end--;
  const cell = line.slice(0, end).trimStart();
  return /^".*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"').trim() : cell;
}
