// Folders as sites. Each root gets an origin that does not exist, so that the crawl can resolve links as a browser would.
import { join, relative, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { HOST_LIKE } from '../../engine/suggest/scheme.ts';
import { originOf, pathOf, queryOf } from '../../util/url-parts.ts';
import { Disk, type Entry, type Root, rootAt, stepsTo } from './disk.ts';
import { inRealCase, isMiscasedFile, route, type Style } from './routes.ts';

export interface Mount extends Root {
  style: Style;
  /** The address of its top, with a slash at the end. */
  url: string;
}

/** What an address leads to. */
export type Target = (Entry | { type: 'missing'; path: string; names: string[] }) & {
  mount: Mount;
  /** The one URL that stands for it, however it was spelled. */
  url: string;
  /** Its path as reports show it. */
  label: string;
};

const encoded = (names: readonly string[]): string =>
  names.map((name) => encodeURIComponent(Buffer.from(name).toString())).join('/');
const namesIn = (path: string): string[] => path.split('/').map((name) => percentDecode(name));

export class LocalSite {
  readonly disk = new Disk();
  /** No document can know it, so none can name a file by its URL. */
  readonly #stem = `https://${Math.random().toString(36).slice(2)}-`;
  readonly #mounts = new Map<string, Mount>();
  readonly #byUrl = new Map<string, Target>();
  readonly #byLabel = new Map<string, Target>();
  readonly #working = process.cwd();
  readonly #keepsAbsolute: boolean;

  /** With `keepsAbsolute`, what lies outside the working folder is shown by its whole path. */
  constructor(keepsAbsolute: boolean) {
    this.#keepsAbsolute = keepsAbsolute;
  }

  get mounts(): Mount[] {
    return [...this.#mounts.values()];
  }

  get targets(): Iterable<Target> {
    return this.#byLabel.values();
  }

  /** A site stands at `prefix`. Anything else stands at its own path, so that `../` can be seen to leave it. */
  mount(folder: string, style: Style, prefix: string): Mount {
    const known = this.mounts.find((mount) => mount.folder === folder && mount.style === style);
    if (known) return known;
    const origin = `${this.#stem}${this.#mounts.size}.invalid`;
    const top = style === 'site' ? prefix : `/${encoded([...folder.split(sep).filter(Boolean), ''])}`;
    const mount = { ...rootAt(folder), style, url: origin + top };
    this.#mounts.set(origin, mount);
    return mount;
  }

  mountOf(url: string): Mount | undefined {
    return url.startsWith(this.#stem) ? this.#mounts.get(originOf(url)) : undefined;
  }

  labelOf(path: string): string {
    const way = (stepsTo(this.#working, path)?.join(sep) ?? relative(this.#working, path)) || '.';
    return (this.#keepsAbsolute && way.split(sep)[0] === '..' ? path : way).replaceAll(sep, '/');
  }

  urlOf(mount: Mount, path: string): string {
    return mount.url + encoded(stepsTo(mount.folder, path) ?? []);
  }

  /** Undefined for a URL that is not local. */
  at(url: string): Target | undefined {
    if (!url.startsWith(this.#stem)) return undefined;
    const known = this.#byUrl.get(url);
    const mount = known ? undefined : this.mountOf(url);
    if (!mount) return known;
    const found = this.#look(mount, url);
    const key = `${found.type} ${found.label}`;
    const target = this.#byLabel.get(key) ?? found;
    this.#byLabel.set(key, target);
    this.#byUrl.set(url, target).set(target.url, target);
    return target;
  }

  missing(label: string): Target | undefined {
    return this.#byLabel.get(`missing ${label}`);
  }

  /** The label that a missing target would have in the letter case of a file that is there, and whether that is a sure fix. */
  realCaseOf(target: Target): { url: string; sure: boolean } | undefined {
    if (target.type !== 'missing') return undefined;
    const { mount, names } = target;
    const real = inRealCase(this.disk, mount, mount.style, names);
    return real && { url: this.#labelOfNames(mount, real), sure: isMiscasedFile(this.disk, mount, mount.style, names, real) };
  }

  #labelOfNames({ folder }: Mount, names: readonly string[]): string {
    // Not joined as a path: a name may hold an escaped slash or dot, which must not pass for a real one.
    const top = this.labelOf(folder);
    const label = [...(top === '.' ? [] : [top]), ...names.map((name) => name.replaceAll('/', '%2F'))].join('/');
    return label || './';
  }

  #look(mount: Mount, url: string): Target {
    const [path, top] = [pathOf(url), pathOf(mount.url)];
    if (!`${path}/`.startsWith(top)) {
      const outside = join(sep === '/' ? '/' : '', ...namesIn(path));
      return { type: 'outside', path: outside, mount, url, label: this.labelOf(outside) };
    }
    const names = namesIn(path.slice(top.length)).filter((name, index, all) => name || index === all.length - 1);
    const entry = route(this.disk, mount, mount.style, names);
    if (entry?.type === 'file' || entry?.type === 'folder') {
      const slash = entry.type === 'folder' ? '/' : '';
      const own = this.urlOf(mount, entry.path).replace(/\/$/, '');
      return { ...entry, mount, url: own + slash, label: this.labelOf(entry.path) + slash };
    }
    if (entry) return { ...entry, mount, url, label: this.labelOf(entry.path) };
    // A file has no query, but a web address that lost its scheme has.
    const query = queryOf(url) && names.some((name) => HOST_LIKE.test(name)) ? `?${queryOf(url)}` : '';
    return {
      type: 'missing',
      path: join(mount.folder, ...names),
      names,
      mount,
      url,
      label: this.#labelOfNames(mount, names) + query,
    };
  }
}
