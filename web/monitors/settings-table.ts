// Every crawl setting that the API takes, as a form shows it. A setting that is missing here does not compile.
import type { Settings } from '../api/schema';

export type SettingName = keyof Settings;

export const SECTIONS = [
  'Which pages',
  'Which links',
  'In a browser',
  'Limits and pace',
  'Requests and sign-in',
  'What counts as broken',
] as const;

export type Control =
  | { type: 'text' | 'number' | 'lines' | 'password'; example?: string }
  | { type: 'flag'; usually?: true }
  /** The first option is the usual one. */
  | { type: 'choice'; options: Record<string, string> }
  | { type: 'sitemap' | 'kinds' | 'rules' };

export type Setting = Control & { section: (typeof SECTIONS)[number]; label: string; hint?: string };

const [PAGES, LINKS, BROWSER, LIMITS, REQUESTS, JUDGING] = SECTIONS;

// biome-ignore format: a table reads best with a row to a line
export const SETTINGS: Record<SettingName, Setting> = {
  level: { section: PAGES, label: 'How much to read', type: 'choice', options: { full: 'The whole site', surface: 'A sample of 100 pages', quick: 'The first 25 pages', page: 'Only the start page' } },
  depth: { section: PAGES, label: 'Depth', type: 'number', example: 'No limit', hint: 'Links this many clicks away are checked, but not read.' },
  within: { section: PAGES, label: 'Only pages under', type: 'lines', example: '/docs/', hint: 'One path to a line.' },
  excludePage: { section: PAGES, label: 'Exclude pages', type: 'lines', example: '/archive/', hint: 'Pages that match are neither requested nor read.' },
  page: { section: PAGES, label: 'Extra start pages', type: 'lines', hint: 'Pages that nothing links to, one to a line.' },
  sitemap: { section: PAGES, label: 'Sitemaps', type: 'sitemap', hint: 'One to a line. Left empty, they are looked for.' },
  robots: { section: PAGES, label: 'Obey robots.txt', type: 'flag' },
  exactHost: { section: PAGES, label: 'Treat the www twin as another site', type: 'flag' },
  followExternal: { section: PAGES, label: 'Also read the pages of other sites', type: 'flag' },

  ignore: { section: LINKS, label: 'Ignore links', type: 'lines', example: 'example.com/*/print', hint: 'One pattern to a line. It matches anywhere in the address; * stands for anything, and @social for the social networks.' },
  allowActions: { section: LINKS, label: 'Allow action links', type: 'lines', hint: 'Links that seem to log out, delete or carry a secret are requested only if they match one of these patterns.' },
  kinds: { section: LINKS, label: 'Kinds', type: 'kinds', hint: 'With none ticked, every kind is checked.' },
  internal: { section: LINKS, label: 'Check links within the site', type: 'flag', usually: true },
  external: { section: LINKS, label: 'Check links to other sites', type: 'flag', usually: true },
  externalFragments: { section: LINKS, label: "Check #sections in other sites' pages", type: 'flag' },
  archive: { section: LINKS, label: 'Suggest Wayback Machine copies', type: 'flag' },

  render: { section: BROWSER, label: 'Read pages in a browser', type: 'choice', options: { false: 'Never', auto: 'Those built by script', true: 'All of them' }, hint: 'It finds the links that scripts add, and is much slower. The server needs Chromium or Chrome.' },
  secondOpinion: { section: BROWSER, label: 'Get a second opinion from a browser', type: 'flag', hint: 'Opens blocked and doubtful links as a person would.' },

  budget: { section: LIMITS, label: 'Time limit', type: 'text', example: '30m', hint: 'After a cut, the next run starts with the pages that waited longest.' },
  rate: { section: LIMITS, label: 'Requests a second', type: 'number', example: '5' },
  maxPages: { section: LIMITS, label: 'Most pages', type: 'number', example: '250000' },
  maxLinks: { section: LIMITS, label: 'Most links', type: 'number', example: '2000000' },
  maxExternal: { section: LIMITS, label: 'Most links to other sites', type: 'number', example: 'No limit' },
  maxRequests: { section: LIMITS, label: 'Most requests', type: 'number', example: 'No limit' },
  concurrency: { section: LIMITS, label: 'Requests at once', type: 'number', example: '128' },
  hostConcurrency: { section: LIMITS, label: 'Requests at once to one host', type: 'number', example: '32 for the site, 4 for others' },

  timeout: { section: REQUESTS, label: 'Timeout', type: 'text', example: '10s', hint: 'A second try gets twice as long.' },
  maxRedirects: { section: REQUESTS, label: 'Most redirects for a link', type: 'number', example: '20' },
  method: { section: REQUESTS, label: 'Method', type: 'choice', options: { auto: 'GET for pages, HEAD for files', get: 'GET for everything', head: 'HEAD first, which misses soft 404s' } },
  userAgent: { section: REQUESTS, label: 'User agent', type: 'text', example: 'Linkproof', hint: 'Any text, or chrome or googlebot.' },
  basicAuth: { section: REQUESTS, label: 'User and password', type: 'password', example: 'user:password', hint: 'Stored encrypted, and sent only to the site itself.' },
  authScope: { section: REQUESTS, label: 'Send sign-in and headers to', type: 'choice', options: { origin: 'Everything on the site', pages: 'Only its pages' } },
  header: { section: REQUESTS, label: 'Headers', type: 'lines', example: 'Name: value', hint: 'Stored encrypted, and sent only to the site itself.' },

  policy: { section: JUDGING, label: 'Broken means', type: 'choice', options: { visitor: 'It fails for a visitor', strict: 'Any error, block or silence', gone: 'Only 404 and 410' } },
  rules: { section: JUDGING, label: 'Rules', type: 'rules', hint: 'Give one reason or status another verdict, everywhere or where the address matches.' },
};
