// The import rules, which `npm run lint` holds. docs/architecture.md says what each folder is for.

/** A folder imports only from those before it. */
const LAYERS = [
  'src/util/',
  'src/model/',
  'src/sites/',
  'src/engine/extract/',
  'src/engine/verdict/',
  'src/engine/net/',
  'src/engine/probe/',
  'src/engine/crawl/',
  'src/engine/suggest/',
  'src/engine/[^/]+$',
  'src/sources/',
  'src/report/',
  'src/fix/',
  'src/server/',
  'src/cli/',
  'src/index.ts',
];

const anyOf = (paths) => `^(?:${paths.join('|')})`;

export default {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) => ({
      name: 'layers',
      from: { path: `^${layer}` },
      to: { path: anyOf(LAYERS.slice(index + 1)) },
    })),
    { name: 'every-file-has-a-layer', from: { path: '^src/', pathNot: anyOf(LAYERS) }, to: {} },
    {
      name: 'dashboard-imports-only-the-model',
      from: { path: '^web/' },
      to: { path: '^src/', pathNot: anyOf(LAYERS.slice(0, 2)) },
    },
    { name: 'no-circle-of-files', from: {}, to: { circular: true } },
    { name: 'no-circle-of-folders', scope: 'folder', from: {}, to: { circular: true } },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: { includeOnly: '^(?:src|web)/', tsPreCompilationDeps: true },
};
