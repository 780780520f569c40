// npm run qualify -- VERSION [TEST…] runs the tests against another release of Claude Code, and says which facts changed.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const [wanted, ...only] = process.argv.slice(2);
if (!/^(latest|stable|next|\d+\.\d+\.\d+)$/.test(wanted ?? '')) {
  console.error('Give a version of Claude Code, or latest: npm run qualify -- 2.1.327');
  process.exit(2);
}

/** These are about ccp alone. */
const WITHOUT_CLAUDE = ['cli', 'crash*', 'loader', 'macos', 'package', 'rules', 'selection'].map(
  (name) => `test/e2e/${name}.test.ts`,
);

const repo = path.join(import.meta.dirname, '..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'ccp-qualify-'));
const npm = (...args) =>
  execFileSync('npm', args, { cwd: scratch, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] }).trim();

function install() {
  const version = npm('view', `@anthropic-ai/claude-code@${wanted}`, 'version');
  // The Agent SDK lists Claude's variables and settings. Each of its releases has the last number of one of Claude's.
  const sdks = JSON.parse(npm('view', '@anthropic-ai/claude-agent-sdk', 'versions', '--json'));
  const sdk = sdks.findLast((one) => one.endsWith(`.${version.split('.').at(-1)}`)) ?? sdks.at(-1);
  const dependencies = { '@anthropic-ai/claude-code': version, '@anthropic-ai/claude-agent-sdk': sdk };
  fs.writeFileSync(
    `${scratch}/package.json`,
    JSON.stringify({ dependencies, allowScripts: { '@anthropic-ai/claude-code': true } }),
  );
  npm('install', '--no-audit', '--no-fund', '--loglevel=error');
  return version;
}

/** Each failed test, with its message. */
function run(filters, env) {
  const report = `${scratch}/report.json`;
  const args = [
    'run',
    '--project=main',
    '--reporter=dot',
    '--reporter=json',
    `--outputFile.json=${report}`,
    ...filters,
  ];
  spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', ...args], {
    cwd: repo,
    env: { ...process.env, ...env },
    stdio: ['ignore', 2, 2],
  });
  const { testResults, numTotalTests } = JSON.parse(fs.readFileSync(report, 'utf8'));
  const failed = testResults.flatMap(({ name, message, assertionResults }) => {
    const file = path.relative(repo, name);
    const tests = assertionResults.filter(({ status }) => status === 'failed');
    return message
      ? [{ file, fact: 'It loads', why: message }]
      : tests.map((test) => ({ file, fact: test.fullName, why: test.failureMessages[0] }));
  });
  return { failed, total: numTotalTests };
}

try {
  const version = install();
  const filters =
    only.length > 0 ? only : ['test/claude/', 'test/e2e/', ...WITHOUT_CLAUDE.map((glob) => `--exclude=${glob}`)];
  const { failed, total } = run(filters, { CCP_TEST_TOOLS: `${scratch}/node_modules` });
  // What fails with the pinned release too says nothing about this one.
  const failedBefore = failed.length > 0 ? run([...new Set(failed.map(({ file }) => file))]).failed : [];
  const changed = failed.filter(
    ({ file, fact }) => !failedBefore.some((other) => other.file === file && other.fact === fact),
  );

  console.log(`Claude Code ${version}: ${total - failed.length} of ${total} facts hold.`);
  for (const one of failed)
    console.log(
      `\n${changed.includes(one) ? 'Changed' : 'Fails with the pinned release too'}: ${one.fact}\n  ${one.file}\n  ${one.why.split('\n')[0]}`,
    );
  process.exitCode = failed.length > 0 || total === 0 ? 1 : 0;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
