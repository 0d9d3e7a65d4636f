import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/postgres-setup.ts'],
    // Tests wait on real servers and processes, so these only catch a hang.
    testTimeout: 90_000,
    hookTimeout: 120_000,
    maxWorkers: 4,
  },
});
