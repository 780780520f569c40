#!/usr/bin/env node
// Plain JavaScript, so that an old Node gets as far as this message.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19) || major === 21 || (major === 22 && minor < 3)) {
  const reason = `this is Node ${process.versions.node}, and ccp needs 20.19 or later. Switch to a current one.`;
  console.error(`ccp: ${reason}`);
  const [command, ...argv] = process.argv.slice(2);
  if ((command === 'env' || command === 'init') && !process.stdout.isTTY) {
    const { failingScript } = require('../dist/fail-closed.cjs');
    require('fs').writeSync(1, failingScript(command, argv, process.env, `${__dirname}/../dist/shims`, reason));
  }
  process.exit(125);
}

// Compiling would be half of what ccp adds to a launch, so each bundle's compiled code is kept beside it. Node's own
// compile cache is not in Node 20, and is written only at exit, which a launch that ends in execve never reaches.
const fs = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');
const dist = `${__dirname}/../dist`;

function saveCompiled(source, cacheFile) {
  const staged = `${cacheFile}.${process.pid}`;
  try {
    fs.accessSync(dist, fs.constants.W_OK);
    // V8 would otherwise leave out each function until it is first called.
    require('node:v8').setFlagsFromString('--no-lazy');
    const script = new Script(source);
    require('node:v8').setFlagsFromString('--lazy');
    fs.writeFileSync(staged, script.createCachedData(), { flush: true });
    fs.renameSync(staged, cacheFile);
  } catch {
    // Where it can't be kept, ccp is only slower.
    if (fs.existsSync(staged)) fs.unlinkSync(staged);
  }
}

function load(bundle) {
  const filename = `${dist}/${bundle}`;
  const cacheFile = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
  const source = fs.readFileSync(filename, 'utf8');
  const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : saveCompiled(source, cacheFile);
  const loaded = { exports: {}, dirname: __dirname };
  const requireFrom = (name) => (name.startsWith('./') ? load(name) : require(name));
  new Script(source, { filename, cachedData }).runInThisContext()(loaded, requireFrom);
  return loaded.exports;
}

if (require.main === module) load('main.cjs').main(process.argv.slice(2));
else module.exports = { load };
