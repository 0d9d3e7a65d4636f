// How a link should be written to follow a suggestion, in the style that it has now.
import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import type { Suggestion } from '../model/report.ts';
import { originOf, targetOf } from '../util/url-parts.ts';

export interface Written {
  /** As it stands, without its fragment. */
  address: string;
  /** The path of the file that it stands in; undefined when a `<base>` decides what it is relative to. */
  page: string | undefined;
  /** Whether the file's encoding can hold any letter. */
  unicode: boolean;
}

const escaped = (character: string): string => Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');

/** What could end a link, or start something else, in HTML, CSS or Markdown. */
const harmless = (url: string): string => url.replace(/[\0- "'()*<>\\`{|}\x7f]/g, escaped);

/** A file's name or an anchor, as a part of a link. Letters stay readable unless `like` escapes its own. */
export function asStep(name: string, like: string, unicode: boolean): string {
  const plain = harmless(name.replace(/[%?#&[\]]/g, escaped));
  const spaced = like.includes(' ') ? plain.replaceAll('%20', ' ') : plain;
  return unicode && !/%[89a-f]/i.test(like) ? spaced : spaced.replace(/[^\0-\x7f]+/g, escaped);
}

const same = (a = '', b = ''): boolean => a.normalize() === b.normalize();

/** A link that left out `.html` or `index.html` goes on doing so. */
const inStyleOf = (from: string, to: string): string =>
  /\.\w+$/.test(from) ? to : to.replace(/(?<=^|\/)index\.html$|\.html$/, '') || './';

function toPath({ address, page, unicode }: Written, from: string, to: string): string | undefined {
  const [, path = '', query = ''] = /^([^?]*)(.*)$/s.exec(address) ?? [];
  const [written, old, wanted] = [path.split('/'), from.split('/'), to.split('/')];
  const firstChange = old.findIndex((step, index) => !same(step, wanted[index]));
  const kept = Math.min(firstChange < 0 ? Infinity : firstChange, old.length - 1, wanted.length - 1);
  const start = written.length - (old.length - kept);
  const tail = written.slice(Math.max(0, start));
  if (start >= 0 && tail.every((step, index) => same(percentDecode(step), old[kept + index]))) {
    const steps = wanted
      .slice(kept)
      .map((name, index) => (same(name, old[kept + index]) ? tail[index] : asStep(name, path, unicode)));
    return ([...written.slice(0, start), ...steps].join('/') || './') + query;
  }
  if (page === undefined || /^(?:\/|https?:)/i.test(path)) return undefined;
  // The file may have been edited since it was checked.
  if (!same(posix.resolve(posix.dirname(page), percentDecode(path)), posix.resolve(from))) return undefined;
  const steps = posix.relative(posix.dirname(page), to).split('/');
  return (steps.map((name) => asStep(name, path, unicode)).join('/') || '.') + (to.endsWith('/') ? '/' : '') + query;
}

function toUrl({ address }: Written, from: string, to: string): string | undefined {
  const isWhole = /^(?:https?:|\/\/)/i.test(address);
  if (isWhole && !(URL.canParse(address, from) && new URL(address, from).href === from)) return undefined;
  if (address.startsWith('//') && to.startsWith('https:')) return harmless(to.slice('https:'.length));
  return harmless(!isWhole && address.startsWith('/') && originOf(from) === originOf(to) ? targetOf(to) : to);
}

/** The new address of a link that led to `from`. Undefined when it cannot be told. */
export function respelled(written: Written, from: string, { kind, url }: Suggestion): string | undefined {
  if (kind === 'scheme') return harmless(url);
  if (kind === 'redirect' || kind === 'archive') return toUrl(written, from, url);
  return toPath(written, from, kind === 'nearest-page' ? inStyleOf(from, url) : url);
}
