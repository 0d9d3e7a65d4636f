// Where github.com's answers to a visitor who is not signed in mislead.
// Sources: github.com/gitbucket/gitbucket/issues/1868 and github.com/koalaman/shellcheck.net/pull/27 (wikis),
// github.com/buttons/github-buttons/issues/1005 and github.com/wickra-lib/wickra/pull/358 (restricted lists),
// github.com/smallhadroncollider/brok/issues/22 (/generate),
// github.com/lycheeverse/lychee/issues/1729 (line anchors).
import { hostOf, pathOf } from '../../util/url-parts.ts';
import { namesOwner } from './github-api.ts';
import { type Inquiry, removed, type Service, type ServicePage } from './service.ts';

/** A repository's pages that answer 404 to all but its members. The first group is the repository. */
const RESTRICTED =
  /^(\/[^/]+\/[^/]+)\/(?:stargazers|watchers|settings|generate|network\/(?:members|updates)|graphs\/traffic|security\/(?:dependabot|code-scanning|secret-scanning))(?:\/|$)/;
const RESTRICTED_IN_ORGANIZATION = /^\/(?:orgs\/[^/]+\/teams|organizations\/[^/]+\/settings)(?:\/|$)/;
const EDITOR = /^(\/[^/]+\/[^/]+)\/edit\/([^/]+\/.+)$/;
const WIKI = /^\/[^/]+\/[^/]+\/wiki(?:\/(?!_)(.*?))?\/?$/;
const REPOSITORY = /^\/[^/]+\/[^/]+\/?$/;
/** Comments and diffs are loaded as the page scrolls, so only pages that show one document have known anchors. */
const SHOWS_DOCUMENT = /^\/[^/]+\/[^/]+(?:\/?$|\/(?:blob|tree|wiki)(?:\/|$))/;
/** In the JSON from which a script renders a README. */
const EMBEDDED_ANCHOR = /\b(?:id|name)=\\"(user-content-[^"\\]{1,500})\\"/g;

/** The 404 of a restricted page says nothing, but that of its repository does. */
function* askAboutRepository(path: string): Inquiry {
  const reply = yield { url: `https://github.com${path}`, expects: 'status', reuse: true };
  return reply?.status === 404 ? removed('GitHub says that the repository does not exist, or is private.') : 'ask-page';
}

/** The editor asks everybody to sign in, and docs sites link to it from every page. The file's own page tells whether it works. */
function* askAboutFile(repository: string, file: string): Inquiry {
  const reply = yield { url: `https://github.com${repository}/blob/${file}`, expects: 'status' };
  if (reply?.status !== 404) return reply?.status === 200 ? 'works' : 'ask-page';
  // The editors of a private repository can still use the link.
  const front = yield { url: `https://github.com${repository}`, expects: 'status', reuse: true };
  return front?.status === 200 ? removed('GitHub says that the repository has no such file to edit.') : 'ask-page';
}

/** The number of lines in the JSON from which a script renders a file. */
function lineCountOf(source: string): number {
  const start = source.indexOf('"rawLines":[');
  if (start < 0) return 0;
  let [lines, inString] = [0, false];
  for (let at = start + '"rawLines":['.length; at < source.length; at++) {
    const character = source[at];
    if (character === '\\') at++;
    else if (character === '"') {
      inString = !inString;
      if (inString) lines++;
    } else if (character === ']' && !inString) return lines;
  }
  return 0;
}

function anchorsOf(url: string, { decodedSource: source, anchors }: ServicePage): string[] | undefined {
  if (!SHOWS_DOCUMENT.test(pathOf(url))) return undefined;
  const embedded = Array.from(source.matchAll(EMBEDDED_ANCHOR), (match) => match[1] as string);
  const lines = Array.from({ length: lineCountOf(source) }, (_, index) => `L${index + 1}`);
  const all = [...anchors, ...embedded, ...lines];
  // Without these, the document is not in the page: a script fetches it.
  return all.some((name) => name === 'L1' || name.startsWith('user-content-')) ? all : undefined;
}

export const GITHUB: Service = {
  hosts: ['github.com'],
  inquire(url) {
    if (!namesOwner(pathOf(url))) return undefined;
    const [, edited, file] = EDITOR.exec(pathOf(url)) ?? [];
    if (edited && file) return askAboutFile(edited, file);
    const repository = RESTRICTED.exec(pathOf(url))?.[1];
    return repository ? askAboutRepository(repository) : undefined;
  },
  readNotFound: (url) =>
    RESTRICTED.test(pathOf(url)) || RESTRICTED_IN_ORGANIZATION.test(pathOf(url))
      ? { reason: 'forbidden', evidence: 'GitHub answers 404 here to everybody who is not signed in with access to it.' }
      : undefined,
  readRedirect({ url, to }) {
    const [from, target] = [WIKI.exec(pathOf(url)), WIKI.exec(pathOf(to))];
    if (!from || hostOf(to) !== 'github.com') return undefined;
    if (REPOSITORY.test(pathOf(to))) return removed('The repository has no wiki, so GitHub shows its front page.');
    const isLost = target && !target[1] && from[1] && !/^home(?:\.md)?$|\/_/i.test(from[1]);
    return isLost ? removed("The wiki has no such page, so GitHub shows the wiki's front page.") : undefined;
  },
  anchorsOf,
  findsFragment(fragment, hasAnchor) {
    const line = /^L(\d+)(?:C\d+)?(?:-L?\d+(?:C\d+)?)?$/.exec(fragment)?.[1];
    // The lines of a large file are not in its page.
    if (line) return hasAnchor(`L${Number(line)}`) || !hasAnchor('L1');
    return /^readme$|-ov-file$/.test(fragment) || hasAnchor(fragment.toLowerCase());
  },
};
