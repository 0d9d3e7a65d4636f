// Link shorteners that do not answer 404 for an unknown or disabled name.
import { hostOf, pathOf, queryOf, withoutWww } from '../../util/url-parts.ts';
import { removed, type Service } from './service.ts';

// An unknown name goes to Bing's front page, and a known one goes by 301.
// Sources: github.com/dotnet/fsharp/issues/14481, github.com/NuGet/NuGetGallery/issues/9204.
const MICROSOFT: Service = {
  hosts: ['aka.ms', 'go.microsoft.com'],
  readRedirect({ url, status, to }) {
    const site = withoutWww(hostOf(to));
    if ((site !== 'bing.com' && site !== 'microsoft.com') || pathOf(to) !== '/') return undefined;
    const isUnknown =
      /(?:^|&)ref=(?:aka|go)(?:&|$)/.test(queryOf(to)) || (status === 302 && site === 'bing.com' && hostOf(url) === 'aka.ms');
    return isUnknown ? removed(`${hostOf(url)} does not know this link, and sends a visitor to ${site}.`) : undefined;
  },
};

/** Sends a disabled or unknown link to a page of its own. */
const withErrorPage = (host: string, errorPage: RegExp): Service => ({
  hosts: [host],
  readRedirect: ({ url, to }) =>
    errorPage.test(to) && !errorPage.test(url) ? removed(`${host} has disabled this link, or does not know it.`) : undefined,
});

// A warning or a preview stands in place of the redirect, so the target was not seen.
// Source: the services in github.com/ArchiveTeam/terroroftinytown.
const WITH_WARNINGS: Service = {
  hosts: ['bit.ly', 'bitly.com', 'is.gd', 'v.gd', 'ow.ly'],
  readPage(url, { decodedSource: source }) {
    if (source.includes('<h2>Link Disabled</h2>')) return removed(`${hostOf(url)} has disabled this link.`);
    return pathOf(url) === '/a/warning' || /class="(?:biglink|btn ignore)"/.test(source)
      ? { reason: 'forbidden', evidence: `${hostOf(url)} shows a warning or a preview in place of the link's target.` }
      : undefined;
  },
};

export const SHORTENERS: readonly Service[] = [
  MICROSOFT,
  WITH_WARNINGS,
  // Sources: the redirect chains in public phishing reports, and scripts that test for these addresses.
  withErrorPage('tinyurl.com', /^https?:\/\/tinyurl\.com\/app\/nospam\//),
  withErrorPage('rebrand.ly', /^https?:\/\/(?:www\.)?rebrandly\.com\/404$/),
];
