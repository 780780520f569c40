// Builds dist/: a small CommonJS bundle for launches, and split ES modules for all that it loads on demand.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';
import { esbuildValidators } from './validators.js';

process.chdir(path.join(import.meta.dirname, '..'));
fs.rmSync('dist', { recursive: true, force: true });

const common = {
  bundle: true,
  minify: true,
  lineLimit: 200,
  metafile: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  legalComments: 'none',
  logLevel: 'warning',
};

const onDemand = new Set();
const leaveDynamicImports = {
  name: 'leave-dynamic-imports',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ kind, path: name, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const file = path.relative('src', path.join(resolveDir, name));
      onDemand.add(path.join('src', file.replace(/js$/, 'ts')));
      return { path: `./${file.replaceAll(path.sep, '/')}`, external: true };
    }),
};

const launch = await build({
  ...common,
  entryPoints: ['src/main.ts'],
  outfile: 'dist/launch.cjs',
  format: 'cjs',
  define: { 'import.meta.dirname': '__dirname' },
  plugins: [esbuildValidators, leaveDynamicImports],
});

const rest = await build({
  ...common,
  entryPoints: ['src/index.ts', 'src/commands/*.ts', ...onDemand],
  outdir: 'dist',
  outbase: 'src',
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
  splitting: true,
  external: ['typescript', 'ts-node'],
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [esbuildValidators],
});

// The library's types are all declared in its entry, so that one file is enough.
fs.writeFileSync('dist/index.d.ts', ts.transpileDeclaration(fs.readFileSync('src/index.ts', 'utf8'), {}).outputText);

const inputs = [launch, rest].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
const licences = [...packages].sort().map((dir) => {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(dir, 'package.json'), 'utf8'));
  const file = fs.readdirSync(dir).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(path.join(dir, file), 'utf8') : ''}`;
});
fs.writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licences.join('\n\n'));
