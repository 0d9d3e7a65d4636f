// Folders of documents for bench/features.mjs. Each file is about 4 kB, and links to eight others.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PROSE = 'Quinces ripen late, and are picked before the first frost. Raw they are hard, so most end as jelly. '.repeat(4);
const sections = (targets, section) => targets.map((target, at) => section(`Part ${at}`, target)).join('\n');

const markdown = (targets) => sections(targets, (title, to) => `## ${title}\n\n${PROSE}\n\n- See *also* [the next](${to}).\n`);

/** By a file's ending, its text for these targets. */
export const FORMATS = {
  html: (targets) =>
    `<title>Quinces</title>${sections(targets, (title, to) => `<h2>${title}</h2><p>${PROSE}<a href="${to}">the next</a></p>`)}`,
  md: markdown,
  mdx: (targets) => `import Note from '@theme/Note';\n\n<Note open={true}>Ripe</Note>\n\n${markdown(targets)}`,
  rst: (targets) => sections(targets, (title, to) => `${title}\n======\n\n${PROSE}\n\n- See *also* \`the next <${to}>\`__.\n`),
  adoc: (targets) => sections(targets, (title, to) => `== ${title}\n\n${PROSE}\n\n* See _also_ link:${to}[the next].\n`),
  ipynb: (targets) =>
    JSON.stringify({ nbformat: 4, cells: [{ cell_type: 'markdown', source: markdown(targets).split(/(?<=\n)/) }] }, null, 1),
};

/** The first file has one dead link. With `cited`, each file also links to `cited(n)`. */
export function writeFolder(folder, ending, count, cited) {
  const nameOf = (n) => `part-${Math.floor(n / 50)}/page-${n}.${ending}`;
  for (let n = 0; n < count; n++) {
    const targets = Array.from({ length: 8 }, (_, at) => `../${nameOf((n * 7 + at * 131) % count)}`);
    const path = join(folder, nameOf(n));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, FORMATS[ending]([...targets, ...(cited ? [cited(n)] : []), ...(n ? [] : ['retired.pdf'])]));
  }
}
