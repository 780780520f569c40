// Installs ccp the way that a user does, outside the checkout and under a scratch prefix.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { program, repo } from './tools.js';

/** npm in the sandbox has its own cache, and is told only how to reach the registry. */
export function npm(box, args, options) {
  const setting = (name) => execFileSync(program('npm'), ['config', 'get', name], { encoding: 'utf8' }).trim();
  box.npmEnv ??= Object.fromEntries(
    ['registry', 'cafile', 'https-proxy']
      .map((name) => [`npm_config_${name.replace('-', '_')}`, setting(name)])
      .filter(([, value]) => value !== 'null'),
  );
  box.link('npm', program('npm'));
  const quiet = ['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
  return box.run('npm', [...quiet, ...args], { ...options, env: { ...box.npmEnv, HTTPS_PROXY: undefined } });
}

/** The source as a fresh clone has it. Building in the checkout itself would pull dist/ from under other tests. */
export function copyOfSource(box) {
  const copy = path.join(box.root, 'source');
  const filter = (file) => !['node_modules', 'dist', '.git'].includes(path.basename(file));
  fs.cpSync(repo, copy, { recursive: true, filter });
  return copy;
}

export function usePrefix(box) {
  const prefix = path.join(box.root, 'prefix');
  box.link('ccp', path.join(prefix, 'bin/ccp'));
  return prefix;
}

/** From `npm pack`. Returns the installed package's folder. */
export async function installPacked(box) {
  const [cwd, prefix] = [copyOfSource(box), usePrefix(box)];
  fs.symlinkSync(path.join(repo, 'node_modules'), path.join(cwd, 'node_modules'));
  const succeeded = ({ code, stdout, stderr }) => {
    if (code !== 0) throw new Error(stderr);
    return stdout.trim().split('\n').at(-1);
  };
  const tarball = succeeded(await npm(box, ['pack'], { cwd }));
  succeeded(await npm(box, ['install', '--global', '--offline', '--prefix', prefix, `./${tarball}`], { cwd }));
  return path.join(prefix, 'lib/node_modules/ccp');
}
