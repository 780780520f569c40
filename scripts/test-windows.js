// Runs test/windows with Windows Node and the real Windows Claude Code: as they are on Windows, and elsewhere under Wine.
// With --prepare it only fetches them. Other arguments are for vitest.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { quote } from 'shell-quote';

const repo = path.join(import.meta.dirname, '..');
const args = process.argv.slice(2).filter((arg) => arg !== '--prepare');
const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '--project', 'windows', ...args];

if (process.platform === 'win32')
  process.exit(spawnSync(process.execPath, VITEST, { cwd: repo, stdio: 'inherit' }).status);

const PROGRAMS = { node: 'nodejs=22.22.2', powershell: 'powershell=7.5.4', bash: 'm2-bash' };
const { dependencies } = JSON.parse(fs.readFileSync(`${repo}/test/tools/package.json`, 'utf8'));
const claude = `@anthropic-ai/claude-code-win32-x64@${dependencies['@anthropic-ai/claude-code']}`;

const root = path.join(os.tmpdir(), 'ccp-wine');
const drive = `${root}/prefix/drive_c`;
// cmd reads a batch file in a code page of its own, so ccp itself lies under a name that is not ASCII.
const copy = `${drive}/José/ccp`;
const wineEnv = {
  PATH: '/usr/bin:/bin',
  HOME: root,
  LANG: 'C.UTF-8',
  WINEPREFIX: `${root}/prefix`,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mshtml=;winedbg.exe=d;winemenubuilder.exe=d',
};

const run = (program, words, options) =>
  execFileSync(program, words, { stdio: ['ignore', 'pipe', 'pipe'], encoding: 'utf8', ...options });

/** Does a step again only when what it rests on has changed. */
function once(name, basis, work) {
  const mark = `${root}/${name}.done`;
  if (fs.existsSync(mark) && fs.readFileSync(mark, 'utf8') === basis) return;
  console.error(`Preparing ${name} for Wine`);
  work();
  fs.writeFileSync(mark, basis);
}

function installPackages(folder, ...flags) {
  once(
    path.basename(path.resolve('/ccp', folder)),
    fs.readFileSync(`${repo}/${folder}/package-lock.json`, 'utf8'),
    () => {
      for (const name of ['package.json', 'package-lock.json'])
        fs.cpSync(`${repo}/${folder}/${name}`, `${copy}/${folder}/${name}`);
      const quiet = ['--ignore-scripts', '--no-bin-links', '--no-audit', '--no-fund', '--prefer-offline'];
      run('npm', ['ci', '--include=dev', '--os=win32', '--cpu=x64', '--force', ...quiet, ...flags], {
        cwd: `${copy}/${folder}`,
      });
    },
  );
}

fs.mkdirSync(root, { recursive: true });
once('windows', '10', () => {
  run('wineboot', ['-i'], { env: { ...wineEnv, WINEDLLOVERRIDES: 'mscoree,mshtml=' }, stdio: 'ignore' });
  run('wine', ['winecfg', '-v', 'win10'], { env: wineEnv, stdio: 'ignore' });
  const library = `${drive}/windows/system32/bcryptprimitives.dll`;
  run('x86_64-w64-mingw32-gcc', ['-shared', '-o', library, `${repo}/test/windows/wine-compat.c`, '-ladvapi32']);
});
for (const [name, spec] of Object.entries(PROGRAMS))
  once(name, spec, () => {
    const only = name === 'bash' ? [] : ['--no-deps'];
    run('micromamba', [
      'create',
      '-qy',
      '-p',
      `${drive}/${name}`,
      '-c',
      'conda-forge',
      '--platform',
      'win-64',
      ...only,
      spec,
    ]);
  });
once('claude', claude, () => {
  const tarball = run('npm', ['pack', '--silent', claude], { cwd: root }).trim();
  fs.mkdirSync(`${drive}/claude-code`, { recursive: true });
  run('tar', ['xzf', tarball, '-C', `${drive}/claude-code`, '--strip-components=1'], { cwd: root });
  fs.rmSync(`${root}/${tarball}`);
});
installPackages('.');
installPackages('test/tools', '--omit=optional');
if (process.argv.includes('--prepare')) process.exit();

for (const entry of ['bin', 'dist', 'src', 'scripts', 'templates', 'test', 'vitest.config.js', '.oclif.manifest.json'])
  fs.cpSync(`${repo}/${entry}`, `${copy}/${entry}`, {
    recursive: true,
    filter: (file) => !file.endsWith('node_modules'),
  });
const env = {
  ...wineEnv,
  NO_COLOR: '1',
  WINEPATH: 'C:\\node;C:\\powershell\\powershell;C:\\bash\\Library\\usr\\bin',
  CCP_TEST_CLAUDE: 'C:\\claude-code\\claude.exe',
};
// Windows Node can't use a stream that Linux opened, so cmd opens them. PowerShell needs a terminal, and Node a title for that.
const line = quote(['wine', 'cmd', '/c', 'title', 'ccp', '&&', 'node', ...VITEST, '<NUL', '>C:\\output.txt', '2>&1']);
const { status } = spawnSync('python3', [`${repo}/test/support/terminal.py`, line], {
  cwd: copy,
  env,
  stdio: 'ignore',
});
spawnSync('wineserver', ['--kill'], { env });
process.stdout.write(fs.readFileSync(`${drive}/output.txt`));
process.exit(status);
