// Rewrites the head of an HTTP/1 answer into what a strict parser accepts, making the allowances that browsers make.

const STATUS_LINE = /^.{0,4}?HTTP(?:\/[\d.]*)?[ \t]*(\d{3})?/is;

export interface RepairedHead {
  status: number;
  text: string;
}

/** `head` is Latin-1, without the blank line that ends it. Undefined when it is not HTTP at all. */
export function repairHead(head: string): RepairedHead | undefined {
  const start = STATUS_LINE.exec(head);
  if (!start) return undefined;
  const status = Number(start[1] ?? 200);
  const lines = head
    .slice(start[0].length)
    .replace(/\r?\n[ \t]+/g, ' ')
    .split(/\r\n|[\r\n]/)
    .slice(1);
  const fields = lines.flatMap((line) => {
    const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)/s.exec(line) ?? [];
    return name ? [{ name: name.toLowerCase(), value: value.replace(/[^\t\x20-\x7e\x80-\xff]/g, '').trim() }] : [];
  });
  const chunked = fields.some(({ name, value }) => name === 'transfer-encoding' && /chunked/i.test(value));
  const length = fields.find(({ name }) => name === 'content-length')?.value.match(/^(\d{1,15})(?:$|,)/)?.[1];
  const framing = chunked ? ['transfer-encoding: chunked'] : length ? [`content-length: ${length}`] : [];
  const kept = fields
    .filter(({ name }) => !['content-length', 'transfer-encoding', 'connection', 'upgrade'].includes(name))
    .map(({ name, value }) => `${name}: ${value}`);
  return { status, text: [`HTTP/1.1 ${status} -`, ...kept, ...framing, 'connection: close', '', ''].join('\r\n') };
}
