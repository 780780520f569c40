import { defineConfig } from 'vitest/config';
import { viteValidators } from './scripts/validators.js';

const project = (name, include, exclude = []) => ({
  extends: true,
  test: { name, include, exclude: ['test/tools/**', ...exclude] },
});

export default defineConfig({
  plugins: [viteValidators],
  test: {
    testTimeout: 120_000 * Number(process.env.CCP_TEST_SCALE ?? 1),
    hookTimeout: 120_000,
    maxWorkers: '100%',
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
    projects: [
      project('main', ['test/**/*.test.ts'], ['test/programs/**', 'test/windows/**']),
      // These need programs that npm can't install. See docs/architecture.md.
      project('programs', ['test/programs/*.test.ts']),
      project('windows', ['test/windows/*.test.ts']),
    ],
  },
});
