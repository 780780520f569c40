// Builds dist/: a small bundle for launches, one for each part that it loads on demand, and the library.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { generateDtsBundle } from 'dts-bundle-generator';
import { build } from 'esbuild';
import { esbuildValidators } from './validators.js';

process.chdir(path.join(import.meta.dirname, '..'));
fs.rmSync('dist', { recursive: true, force: true });

const inputs = [];

async function bundle(entry, outfile, { plugins = [], ...options } = {}) {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    lineLimit: 200,
    metafile: true,
    sourcemap: true,
    sourcesContent: false,
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    external: ['typescript', 'ts-node'],
    legalComments: 'none',
    logLevel: 'warning',
    plugins: [esbuildValidators, ...plugins],
    ...options,
  });
  inputs.push(...Object.keys(metafile.inputs));
}

/** esbuild would copy each of these modules' properties anew for every file that imports it. */
const plainBuiltIns = {
  name: 'plain-built-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(fs|path)$/ }, ({ path: name, importer }) =>
      importer.startsWith(path.resolve('src')) ? { path: name, namespace: 'built-in' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'built-in' }, ({ path: name }) => ({
      contents: `export default process.getBuiltinModule('${name}')`,
    }));
  },
};

/** For bin/ccp.cjs, which supplies `module` and `require`. Loading it once leaves its compiled code beside it. */
async function bootable(entry, name, plugins = []) {
  const define = { 'import.meta.dirname': 'module.dirname', __dirname: 'module.dirname' };
  await bundle(entry, `dist/${name}`, {
    format: 'cjs',
    define,
    banner: { js: '(function (module, require) {"use strict";' },
    footer: { js: '})' },
    supported: { 'dynamic-import': false },
    plugins: [plainBuiltIns, ...plugins],
  });
  execFileSync(process.execPath, ['-e', `require('./bin/ccp.cjs').load('${name}')`]);
}

const onDemand = new Map();

/** Makes a bundle of its own of each dynamic import in src/ that matches. */
const leaveOut = (filter) => ({
  name: 'leave-dynamic-imports',
  setup: (bundler) =>
    bundler.onResolve({ filter }, ({ kind, path: file, resolveDir, importer }) => {
      if (kind !== 'dynamic-import' || !importer.startsWith(path.resolve('src'))) return undefined;
      const entry = file.startsWith('.') ? path.join(resolveDir, file) : file;
      // By its whole path, as two folders may have a file of one name.
      const stem = entry === file ? `package/${file}` : path.relative('src', entry).replace(/\.js$/, '');
      const name = `${stem.replace(/[/\\]/g, '+')}.cjs`;
      onDemand.set(name, entry);
      return { path: `./${name}`, external: true };
    }),
});

await bootable('src/main.ts', 'main.cjs', [leaveOut(/./)]);
await bootable('src/library/launching.ts', 'library.cjs', [leaveOut(/./)]);
onDemand.set('library+managing.cjs', 'src/library/managing.ts');
// Loading a bundle costs by its size, whether or not its code runs. So the large parts stay apart in these too.
for (const [name, entry] of onDemand)
  await bootable(entry, name, [leaveOut(name.includes('launch-worker') ? /./ : /^[^.]/)]);

const { load } = createRequire(import.meta.url)('../bin/ccp.cjs');
const exportsOf = (name) =>
  Object.keys(load(name)).map((key) => `export const ${key} = (...args) => load('${name}').${key}(...args);\n`);
fs.writeFileSync(
  'dist/index.js',
  `const { load } = process.getBuiltinModule('node:module').createRequire(import.meta.url)('../bin/ccp.cjs');\n` +
    ['library.cjs', 'library+managing.cjs'].flatMap(exportsOf).join(''),
);

await bundle('src/shell/fail-closed.ts', 'dist/fail-closed.cjs', {
  format: 'cjs',
  target: 'node12',
  define: { 'import.meta.dirname': '__dirname' },
});

// The shim for where the store can't hold one.
fs.mkdirSync('dist/shims');
for (const ending of ['sh', 'mjs', 'cmd', 'ps1']) {
  const main = ending === 'sh' ? '"${0%/*}/../../bin/ccp.cjs"' : '"../../bin/ccp.cjs"';
  const values = {
    mark: 'ccp shim: written by ccp init',
    name: 'claude',
    entry: '__shim',
    node: '""',
    store: '""',
    main,
  };
  const text = fs
    .readFileSync(`templates/shell/shim.${ending}`, 'utf8')
    .replace(/\{\{(\w+)\}\}/g, (_all, key) => values[key]);
  const file = `dist/shims/claude${ending === 'sh' ? '' : `.${ending}`}`;
  fs.writeFileSync(file, ending === 'cmd' ? text.replaceAll('\n', '\r\n') : text, { mode: 0o755 });
}

// Where package.json tells oclif's tools to find the commands.
fs.writeFileSync(
  'dist/commands.js',
  `import entry from '../bin/ccp.cjs';
const lazy = Object.entries(entry.load('cli.cjs').COMMANDS);
export const COMMANDS = Object.fromEntries(await Promise.all(lazy.map(async ([id, load]) => [id, (await load()).default])));
`,
);

// TypeScript's declarations, less those that the library's own do not lead to.
const tsc = [
  'node_modules/typescript/bin/tsc',
  '--noEmit',
  'false',
  '--noCheck',
  '--declaration',
  '--emitDeclarationOnly',
];
execFileSync(process.execPath, [...tsc, '--rootDir', 'src', '--outDir', 'dist/types']);
const entry = { filePath: 'dist/types/index.d.ts', output: { noBanner: true } };
const [declarations] = generateDtsBundle([entry], { preferredConfigPath: 'tsconfig.json' });
fs.rmSync('dist/types', { recursive: true });
fs.writeFileSync('dist/index.d.ts', `/// <reference lib="esnext.disposable" />\n${declarations}`);

const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
const licences = [...packages].sort().map((dir) => {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(dir, 'package.json'), 'utf8'));
  const file = fs.readdirSync(dir).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(path.join(dir, file), 'utf8') : ''}`;
});
fs.writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licences.join('\n\n'));
