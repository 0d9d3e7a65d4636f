import { linkproof, scratchFolder } from '../support/command.ts';

/** Runs `check` in a folder, or in a new one that holds these files. */
export async function checkIn(files, args, options = {}) {
  const cwd = typeof files === 'string' ? files : scratchFolder(files);
  const result = await linkproof(['check', ...args, '-f', 'json'], { cwd, ...options });
  const report = result.stdout ? JSON.parse(result.stdout) : undefined;
  const links = report?.links ?? [];
  return {
    ...result,
    cwd,
    report,
    link: (url) => links.find((link) => link.url === url),
    broken: links.flatMap(({ url, verdict }) => (verdict === 'broken' ? [url] : [])).sort(),
    fragments: links
      .flatMap(({ url, foundOn = [] }) =>
        foundOn.flatMap((place) => (place.missingFragment ? [`${url}#${place.missingFragment}`] : [])),
      )
      .sort(),
  };
}

export const anchors = (...hrefs) => hrefs.map((href) => `<a href="${href}">go</a>\n`).join('');
export const LOOPBACK = ['--allow-network', '127.0.0.0/8'];
