import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkIn } from '../files/support.ts';
import { linkproof, scratchFolder } from '../support/command.ts';

const check = (files, ...args) => checkIn({ '.git/HEAD': '', ...files }, [...args, '--offline']);
const unsure = ({ report }) => report.links.flatMap(({ reason, url }) => (reason === 'needs-build' ? url : [])).sort();
const gap = ({ report }, reason) => report.notChecked.find((each) => each.reason === reason);

const VITEPRESS = { 'docs/.vitepress/config.js': 'export default {}', 'docs/guide/care.md': '## server.port' };

test("a plain HTML file with a heading among a generator's sources is checked", async () => {
  const run = await check({ 'mkdocs.yml': 'site_name: a', 'docs/p.html': '<h1>Pears</h1><a href="gone.png">a</a>' }, 'docs');
  expect(run.broken).toEqual(['docs/gone.png']);
});

describe('detection', () => {
  test('each part of a repository is read by its own generator, and the rest as on GitHub', async () => {
    const run = await check(
      {
        ...VITEPRESS,
        'README.md': '[a](docs/guide/care.md#serverport) [b](docs/guide/care) [c](book/src/one.md#none)',
        'docs/README.md': '[a](../book/) [b](/docs/guide/care.md)',
        'docs/index.md': '[a](/guide/care#server-port)',
        'book/book.toml': '',
        'book/src/one.md': '[a](one.html)',
        'stories/button.mdx': '# Button',
      },
      '.',
    );
    expect([run.broken, run.fragments]).toEqual([['docs/guide/care'], ['book/src/one.md#none']]);
    expect(run.report.notices.toSorted()).toEqual([
      'book/src is read as mdBook reads it, with the config in book/book.toml.',
      'docs is read as VitePress reads it, with the config in docs/.vitepress/config.js.',
    ]);
  });

  test('--generator names one that has no config, or turns them all off', async () => {
    const files = {
      ...VITEPRESS,
      'docs/index.md': '[a](/guide/care)',
      'site/content/A.md': '[a](/a/) ![b](/b.png)',
      'site/static/b.png': '',
    };
    expect((await check(files, 'docs', '--generator', 'none')).broken).toEqual(['guide/care']);
    for (const target of ['site', 'site/content', 'site/content/A.md']) {
      const run = await check(files, target, '--generator', 'hugo');
      expect([run.broken, run.report.notices]).toEqual([
        [],
        ['site/content is read as Hugo reads it, with its default settings.'],
      ]);
    }
  });

  test("another program's config of the same name is no generator's", async () => {
    const files = {
      'a/conf.py': 'DEBUG = True',
      'b/config.toml': 'port = 1',
      'b/content/x.md': '',
      'a/x.md': '',
      'x.md': '[a](a)',
    };
    expect((await check(files, '.')).report.notices).toEqual([]);
  });

  test('a config that cannot be read is named, and the defaults hold', async () => {
    const run = await check({ 'mkdocs.yml': 'site_name: [a\nnav: }', 'docs/index.md': '!!! note\n    [a](gone.md)' }, 'docs');
    expect(run.broken).toEqual(['docs/gone.md']);
    expect(run.report.notices).toEqual([expect.stringMatching(/default settings\. mkdocs\.yml cannot be read: .*line/)]);
    const elsewhere = await check({ 'book.toml': '[book\nsrc = "text"', 'text/a.md': '' }, 'text');
    expect(elsewhere.report.notices).toEqual([expect.stringContaining('book.toml cannot be read')]);
  });

  test('a build beside the sources is checked as a build', async () => {
    const files = { '_config.yml': '', 'index.md': '', 'dist/index.html': '<a href="/a.html">a</a>', 'dist/a.html': '' };
    const run = await check(files, 'dist');
    expect([run.broken, run.report.notices]).toEqual([[], []]);
  });

  test('nothing above the root is read, whatever a config names', async () => {
    const cwd = scratchFolder({
      'secret.md': '# Secret',
      'repo/.git/HEAD': '',
      'repo/book.toml': '',
      'repo/src/a.md': '{{#include ../../secret.md}}\n\n[a](#secret)',
    });
    const run = await checkIn(join(cwd, 'repo'), ['src', '--offline']);
    expect(run.link('../secret.md').reason).toBe('outside-root');
    expect(run.fragments).toEqual(['src/a.md#secret']);
  });

  test('with a generator that is not known, only links to files can be broken', async () => {
    const run = await check(
      { 'next.config.js': '', 'pages/a.mdx': '[a](/b) [b](/blog) [c](./gone.md)', 'pages/b.md': '' },
      'pages',
    );
    expect([run.broken, unsure(run)]).toEqual([['pages/gone.md'], ['blog']]);
  });
});

describe('what the sources cannot settle', () => {
  test('a plugin may add a route, but not a source file or a page among those of the project', async () => {
    const files = (plugin) => ({
      'docusaurus.config.js': `export default { presets: ['classic'], plugins: [['${plugin}', {}]] }`,
      'docs/a.md': '[a](/reference/tree) [b](/docs/gone) [c](gone.md) [d](/docs/typedoc)',
    });
    const run = await check(files('docusaurus-plugin-typedoc'), 'docs');
    expect([run.broken, unsure(run)]).toEqual([
      ['docs/gone', 'docs/gone.md'],
      ['docs/typedoc', 'reference/tree'],
    ]);
    expect(gap(run, 'needs-build')).toMatchObject({
      examples: ['docs/typedoc', 'reference/tree'],
      remedy: 'Build the site, and check the build.',
    });
    expect((await check(files('docusaurus-plugin-sass'), 'docs')).broken).toContain('reference/tree');
  });

  test('a file that git ignores may be written by the build', async () => {
    const run = await check(
      { 'mkdocs.yml': '', '.gitignore': '/docs/cli.md\n*.html', 'docs/a.md': '[a](cli.md) [b](gone.html)' },
      'docs',
    );
    expect([run.broken, unsure(run)]).toEqual([['docs/a/gone.html'], ['docs/cli.md']]);
  });

  test('templates, computed addresses and unread syntax are listed', async () => {
    const run = await check(
      {
        'site/_config.yml': '',
        'site/_layouts/page.html': '<a href="gone.html">a</a>',
        'site/old.textile': '',
        'site/a.md': '---\na: 1\n---\n[a]({{ page.next }})',
        'api/conf.py': "project = 'Pears'",
        'api/index.rst': 'See :class:`Tree`.',
        'README.md': '\n[a]({{ site.url }}/a) [b]({{url}}) `[c]({{ code }})`',
      },
      '.',
    );
    expect(run.broken).toEqual([]);
    expect(gap(run, 'unread-files').examples).toEqual(['site/_layouts/page.html', 'site/old.textile']);
    expect(gap(run, 'computed-links').examples).toEqual(['README.md:2:27', 'README.md:2:5', 'site/a.md:4:5']);
    expect(gap(run, 'unread-syntax').examples).toEqual(['api/index.rst:1:13']);
  });

  test("a component adds ids only if its code may, and a hook's comment only those that it names", async () => {
    const run = await check(
      {
        ...VITEPRESS,
        'docs/.vitepress/theme/team-list.vue': '<ul></ul>',
        'docs/.vitepress/theme/Options.vue': '<h2 :id="name" />',
        'docs/a.md': '<TeamList />\n\n[a](#one)',
        'docs/b.md': '<Options />\n\n[a](#two)',
        'py/mkdocs.yml': 'hooks: [hook.py]',
        'py/hook.py': 'def on_page_markdown(): pass',
        'py/docs/c.md': '## <!-- md:option size -->\n\n[a](#config.size) [b](#three)',
      },
      '.',
    );
    expect([run.fragments, unsure(run)]).toEqual([
      ['docs/a.md#one', 'py/docs/c.md#three'],
      ['docs/b.md#two', 'py/docs/c.md#config.size'],
    ]);
  });
});

test("a partial's links are followed from the pages that include it, even in a circle", async () => {
  const run = await check(
    {
      '_quarto.yml': '',
      'guide/a.qmd': '## Here\n\n{{< include /_parts/one.qmd >}}',
      'guide/b.qmd': '',
      '_parts/one.qmd': '[a](b.qmd) [b](#here) [c](#gone) [d](gone.qmd)\n\n{{< include /_parts/one.qmd >}}',
      '_parts/unused.qmd': '[a](b.qmd) ![b](nowhere.png)',
    },
    '.',
  );
  expect([run.broken, run.fragments, unsure(run)]).toEqual([
    ['_parts/gone.qmd', '_parts/nowhere.png'],
    ['_parts/one.qmd#gone'],
    ['_parts/b.qmd'],
  ]);
});

test("Hugo's languages, mounts and render hooks", async () => {
  const run = await check(
    {
      'hugo.yaml': `languages: { en: {}, fr: {} }
uglyURLs: { news: true }
module:
  mounts:
    - { source: content/fr, target: content, lang: fr }
    - { source: content/en, target: content, sites: { matrix: { languages: [en, fr] } } }`,
      'layouts/_markup/render-link.html': '{{ if eq .Destination "g" }}{{ site.GetPage "/terms" }}{{ end }}',
      'content/en/terms/scion.md': '',
      'content/en/news/one.md': '',
      'content/en/a.md': '[a](terms/scion.md) [Scions](g) [other](g) [b](/news/one.html) [c](/seul/)',
      'content/fr/seul.md': '[a](/fr/a/) [b]({{< ref "a" >}}) [c](gone.md)',
    },
    'content',
  );
  expect([run.broken, unsure(run)]).toEqual([['content/en/seul/', 'content/fr/gone.md'], ['g']]);
  expect(run.link('g').foundOn).toMatchObject([{ text: 'other' }]);
});

test("Docusaurus's translations, and a config that imports its parts", async () => {
  const translated = 'i18n/fr/docusaurus-plugin-content-docs/current';
  const run = await check(
    {
      'docusaurus.config.ts':
        "import redirects from './redirects';\nexport default { presets: ['classic'], plugins: [['@docusaurus/plugin-client-redirects', { redirects }]] }",
      'redirects.ts': "export default [{ from: ['/old'], to: '/docs/a' }];",
      'docs/a.md': '[a](/old) [b](/older)',
      'docs/b.md': '## Care',
      'docs/c.md': '',
      [`${translated}/a.md`]: '[a](./c.md) [b](b#soin) [c](b.md#care)',
      [`${translated}/b.md`]: '## Soin',
    },
    '.',
  );
  expect([run.broken, run.fragments]).toEqual([['older'], [`${translated}/b.md#care`]]);
});

test("the host's redirects in netlify.toml and vercel.json are followed", async () => {
  const run = await check(
    {
      ...VITEPRESS,
      'netlify.toml': '[[redirects]]\nfrom = "/old"\nto = "/guide/care"',
      'docs/vercel.json': '{"redirects": [{"source": "/v1/:path*", "destination": "/guide/:path*"}]}',
      'docs/index.md': '[a](/old#server-port) [b](/v1/care) [c](/v1/gone)',
    },
    'docs',
  );
  expect([run.broken, run.fragments]).toEqual([['docs/v1/gone'], []]);
});

test("GitHub's fragments ignore letter case and may have its prefix, and lines need ?plain=1", async () => {
  const links = [
    '#Install',
    '#user-content-install',
    '#readme',
    'docs#README',
    'docs/README.md#old',
    'docs/README.md?plain=1#L1-L2',
    '#L1',
    '#user-content-gone',
  ];
  const run = await check(
    { 'README.md': `## Install\n${links.map((url) => `[a](${url})`).join(' ')}`, 'docs/README.md': '<a name="Old"></a>\n' },
    '.',
  );
  expect(run.fragments).toEqual(['README.md#L1', 'README.md#user-content-gone']);
});

test('fix edits inside the syntax of a generator, and suggests routes as they are spelled', async () => {
  const page = (file, route) =>
    `---\r\na: é\r\n---\r\n[a]({% link ${file}.md %}) [b]({{ '/${route}/' | relative_url }}) [c](/care/watering/)\r\n`;
  const cwd = scratchFolder({
    '.git/HEAD': '',
    '_config.yml': '',
    'Water.md': '---\npermalink: /care/watering/\n---\n',
    'index.md': page('water', 'care/waterng'),
  });
  const fixing = linkproof(['fix', '.', '--offline', '--interactive'], { cwd });
  fixing.child.stdin.end('y\n');
  expect((await fixing).stdout).toContain('Fixed 2 links in 1 file.');
  expect(readFileSync(join(cwd, 'index.md'), 'utf8')).toBe(page('Water', 'care/watering'));
});

test("a static file's letter case is a sure fix, and a route's is a guess", async () => {
  const run = await check({ ...VITEPRESS, 'docs/public/Logo.png': '', 'docs/a.md': '![a](/logo.png) [b](/Guide/care)' }, 'docs');
  expect(run.link('docs/logo.png').suggestions).toEqual([{ kind: 'letter-case', url: 'docs/Logo.png', sure: true }]);
  expect(run.link('docs/Guide/care').suggestions).toEqual([{ kind: 'letter-case', url: 'docs/guide/care', sure: false }]);
});
