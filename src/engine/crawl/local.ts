// What a caller tells the engine about a site that is not checked at its own address: a folder, or a preview server.
import type { Scope } from '../probe/scope.ts';

/** Local files, each under a made-up URL. */
export interface LocalFiles {
  /** The path of the file that a URL stands for. Reports show the path and patterns match it; it is never an action or a trap. */
  fileOf(url: string): string | undefined;
  /** Whether a start URL stands for a folder. */
  isRoot(url: string): boolean;
  /** The folders and files, as the user named them. */
  labels: readonly string[];
  /** The URLs of the pages to read. */
  pages(scope: Pick<Scope, 'isWithin'>): Iterable<string>;
  sitemaps(): string[];
  /** Paths that exist, whether or not anything links to them. */
  known(): Iterable<string>;
  /** Whether a link to the missing path could lead to the other one instead. */
  reaches(missing: string, other: string): boolean;
}

export interface AddressMap {
  /** Maps each URL that a page refers to onto the one to check. */
  rewrite(url: string): string;
  /** The folder that the site lies in, once the start page has shown it. Its sitemap is looked for there too. */
  folder?(): string | undefined;
}
