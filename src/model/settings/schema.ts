// Every setting, defined once for the flag, the config file, the library and the API. The key is the flag in camel case.
import * as z from 'zod/mini';
import { FORMATS, KINDS, LEVELS, NOTES, POLICIES, REASONS, VERDICTS } from '../vocabulary.ts';
import * as v from './values.ts';

export type Group = 'Where' | 'What' | 'How much' | 'How' | 'Judging' | 'Output';

export interface Definition<Schema extends z.ZodMiniType = z.ZodMiniType> {
  schema: Schema;
  group: Group;
  help: string;
  /** The flag as `--help` shows it. Without one, the setting exists only in the config file, the library and the API. */
  flag?: string;
  /** How the flag's text becomes the value: `list` repeats or takes commas, `each` only repeats. */
  takes?: 'number' | 'list' | 'each';
  /** It concerns this machine (its files, programs, network or terminal), so it never comes through the API. */
  local?: true;
  /** It is never shown, and is stored encrypted. */
  secret?: true;
}

function define<Schema extends z.ZodMiniType>(
  group: Group,
  flag: string | undefined,
  schema: Schema,
  help: string,
  more: Pick<Definition, 'takes' | 'local' | 'secret'> = {},
): Definition<Schema> {
  return { group, flag, schema, help, ...more };
}

const list = { takes: 'list' } as const;
const number = { takes: 'number' } as const;
const local = { local: true } as const;
const texts = v.listOf(v.text);

const rule = z
  .strictObject({
    url: z.optional(v.text),
    reason: z.optional(v.oneOf(REASONS)),
    status: z.optional(v.whole(100, 999)),
    verdict: v.oneOf(VERDICTS),
  })
  .check(z.refine((r) => r.reason !== undefined || r.status !== undefined, { error: 'needs a reason or a status' }));

const host = z.strictObject({
  header: z.optional(v.listOf(v.headerLine)),
  rate: z.optional(v.perSecond),
  concurrency: z.optional(v.whole(1, 256)),
});

const failure = z.enum([...VERDICTS, ...REASONS, ...NOTES, 'incomplete', 'none'], {
  error: `takes verdicts (${VERDICTS.join(', ')}), reasons, notes, incomplete or none`,
});

// biome-ignore format: a table reads best with a row to a line
export const DEFINITIONS = {
  level: define('Where', '--level <level>', v.oneOf(LEVELS), 'how much of the site to read: page, quick, surface or full (default)'),
  depth: define('Where', '--depth <clicks>', v.whole(0), 'check links this many clicks away, but read no further', number),
  sitemap: define('Where', '--sitemap <url>', z.union([z.literal(false), texts], { error: 'takes a list of URLs, or false' }), 'start from this sitemap instead of looking for one', { takes: 'each' }),
  page: define('Where', '--page <url>', texts, 'also start from this page', { takes: 'each' }),
  pagesFrom: define('Where', '--pages-from <file>', v.text, 'also start from the pages in this file, one to a line', local),
  within: define('Where', '--within <path>', texts, 'read only the pages under this path', list),
  exactHost: define('Where', '--exact-host', v.yesOrNo, "treat the start host's www twin as another site"),
  followExternal: define('Where', '--follow-external', v.yesOrNo, 'also read the pages of other sites that this one links to'),
  robots: define('Where', '--robots', v.yesOrNo, 'obey robots.txt'),
  baseUrl: define('Where', '--base-url <url>', v.webUrl, 'the production address of the folder or preview server being checked'),
  root: define('Where', '--root <folder>', v.text, 'the folder that / means in local files', local),

  ignore: define('What', '--ignore <pattern>', texts, 'do not request matching links; @social stands for the social networks', list),
  excludePage: define('What', '--exclude-page <pattern>', texts, 'neither request nor read matching pages', list),
  kinds: define('What', '--kinds <kinds>', v.listOf(v.oneOf(KINDS)), `check only these: ${KINDS.join(', ')}`, list),
  external: define('What', '--no-external', v.yesOrNo, 'do not check links to other sites'),
  internal: define('What', '--no-internal', v.yesOrNo, 'read the pages, but check only links to other sites'),
  offline: define('What', '--offline', v.yesOrNo, 'make no request at all (for folders and files)', local),
  externalFragments: define('What', '--external-fragments', v.yesOrNo, "also check #fragments in other sites' pages"),
  render: define('What', '--render [auto]', z.union([v.yesOrNo, z.literal('auto')], { error: 'takes auto, or no value' }), 'read pages in a browser; with auto, only those built by script'),
  secondOpinion: define('What', '--second-opinion', v.yesOrNo, 'open blocked and doubtful links in a browser'),
  archive: define('What', '--archive', v.yesOrNo, 'suggest Wayback Machine copies of dead pages'),

  maxPages: define('How much', '--max-pages <n>', v.whole(1), 'read at most this many pages (default 250000)', number),
  maxLinks: define('How much', '--max-links <n>', v.whole(1), 'check at most this many links (default 2000000)', number),
  maxExternal: define('How much', '--max-external <n>', v.whole(0), 'check at most this many links to other sites', number),
  maxRequests: define('How much', '--max-requests <n>', v.whole(1), 'make at most this many requests, hops and retries included', number),
  maxRedirects: define('How much', '--max-redirects <n>', v.whole(0, 100), 'follow at most this many redirects for a link (default 20)', number),
  budget: define('How much', '--budget <duration>', v.duration('7d'), 'stop after this long and report what was found'),

  timeout: define('How', '--timeout <duration>', v.duration('1h'), 'time for a first try; a second gets twice that (default 10s)'),
  rate: define('How', '--rate <n>', v.perSecond, 'start at most this many requests a second', number),
  concurrency: define('How', '--concurrency <n>', v.whole(1, 4096), 'requests at once, in all (default 128)', number),
  hostConcurrency: define('How', '--host-concurrency <n>', v.whole(1, 256), 'most requests at once to a host (default 32 for the site, 4 for others)', number),
  method: define('How', '--method <method>', v.oneOf(['auto', 'get', 'head']), 'auto (default), get for everything, or head first, which misses soft 404s'),
  userAgent: define('How', '--user-agent <text>', v.headerValue, 'any text, or chrome or googlebot'),
  header: define('How', '-H, --header <header>', v.listOf(v.headerLine), "send 'Name: value' to the site itself, and to no other", { takes: 'each', secret: true }),
  basicAuth: define('How', '--basic-auth <user:password>', v.userAndPassword, 'sign in to the site itself', { secret: true }),
  authScope: define('How', '--auth-scope <scope>', v.oneOf(['origin', 'pages']), 'send headers and credentials to all of the origin (default), or only its pages'),
  allowNetwork: define('How', '--allow-network <cidr>', v.listOf(v.network), 'allow requests to this private range', { ...list, ...local }),
  allowActions: define('How', '--allow-actions <pattern>', texts, 'request matching links even if they act or carry a secret', list),
  proxy: define('How', '--proxy <url>', v.webUrl, 'use this proxy instead of HTTP_PROXY and HTTPS_PROXY', { ...local, secret: true }),
  caFile: define('How', '--ca-file <file>', v.text, 'also trust the certificate authorities in this PEM file', local),
  browser: define('How', '--browser <path>', v.text, 'the Chromium or Chrome to use', local),
  hosts: define('How', undefined, z.record(z.string(), host), 'headers and pace for single hosts', { ...local, secret: true }),

  policy: define('Judging', '--policy <policy>', v.oneOf(POLICIES), 'what counts as broken: visitor (default), strict or gone'),
  rules: define('Judging', undefined, v.listOf(rule), 'verdicts for one reason or status, everywhere or by URL pattern'),
  failOn: define('Judging', '--fail-on <what>', v.listOf(failure), 'exit 2 for these verdicts, reasons or notes, or incomplete (default broken)', { ...list, ...local }),
  baseline: define('Judging', '--baseline <file>', v.text, 'fail only for what this earlier JSON report does not hold', local),
  cache: define('Judging', '--cache <file>', v.text, 'remember working external links in this file', local),
  cacheTtl: define('Judging', '--cache-ttl <duration>', v.duration('365d'), 'how long the cache keeps a link (default 7d)', local),

  format: define('Output', '-f, --format <format>', v.listOf(v.oneOf(FORMATS)), FORMATS.join(', '), { ...list, ...local }),
  output: define('Output', '-o, --output <file>', texts, 'write a report to this file', { takes: 'each', ...local }),
  verbose: define('Output', '-v, --verbose', v.yesOrNo, 'show every place and redirect, and log each request', local),
  quiet: define('Output', '-q, --quiet', v.yesOrNo, 'show only what is broken, and no progress', local),
};

type Definitions = typeof DEFINITIONS;
export type SettingName = keyof Definitions;
export type Settings = { [Name in SettingName]?: z.infer<Definitions[Name]['schema']> };
export type Rule = z.infer<typeof rule>;
export type HostSettings = z.infer<typeof host>;

export const SETTING_NAMES = Object.keys(DEFINITIONS) as SettingName[];

/** The schema of an object that holds any of these settings, and nothing else. */
export function settingsSchema(names: readonly SettingName[] = SETTING_NAMES): z.ZodMiniType<Settings, Settings> {
  const shape = Object.fromEntries(names.map((name) => [name, z.optional(DEFINITIONS[name].schema)]));
  return z.strictObject(shape) as z.ZodMiniType<Settings, Settings>;
}
