import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const filesByMode = {
  // These need no build, Postgres or browser.
  quick: [
    'test/{areas,areas/*,core,plans}/*.test.ts',
    'test/config/parse.test.ts',
    'test/platform/{migration-files,settings}.test.ts',
    'test/upgrade/comparing.test.ts',
  ],
  // The checks of a release take minutes, or need Terraform.
  release: ['test/release/*.check.ts'],
};

const longest = [
  'test/faults/',
  'test/e2e/demo',
  'test/e2e/',
  'test/upgrade/',
  'test/polls/',
  '/polled/',
  'test/reviews/',
];

/** Starts the long files first, so that none runs alone at the end. A fresh clone has no timings to go by. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => [...longest, ''].findIndex((path) => moduleId.includes(path));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: filesByMode[mode] ?? ['test/**/*.test.ts'],
    globalSetup: mode === 'quick' ? [] : 'test/support/global-setup.ts',
    // Loading every area anew for each file would take as long as the pure tests do.
    isolate: mode !== 'quick',
    setupFiles: 'test/support/setup.ts',
    env: { METADATA_SERVER_DETECTION: 'none' },
    sequence: { sequencer: LongestFirst },
    testTimeout: mode === 'release' ? 1_200_000 : 120_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
  },
}));
