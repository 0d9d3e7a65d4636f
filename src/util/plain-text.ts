/** Text from strangers, without the characters that steer a terminal or reorder a line. */
export function oneLine(text: string): string {
  return text.replace(/[\t\n\r\u2028\u2029]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** `1,200 links`, `1 link`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

// Not Intl, whose first use costs more than a small site's whole report.
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');
