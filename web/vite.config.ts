import { gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';

/** The server sends these to browsers that take gzip, and compresses nothing itself. */
const precompress: Plugin = {
  name: 'precompress',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const [name, file] of Object.entries(bundle)) {
        if (!/\.(?:js|css)$/.test(name)) continue;
        this.emitFile({
          type: 'asset',
          fileName: `${name}.gz`,
          source: gzipSync(file.type === 'chunk' ? file.code : file.source),
        });
      }
    },
  },
};

export default defineConfig({
  plugins: [precompress],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 600,
    // The "use client" in React libraries is for bundlers that also render on a server.
    rolldownOptions: { onLog: (level, log, print) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : print(level, log)) },
  },
  // For `npx vite web`, beside a running `linkproof serve`.
  server: { proxy: { '/api/v1': 'http://127.0.0.1:7420' } },
});
