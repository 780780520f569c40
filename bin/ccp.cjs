#!/usr/bin/env node
// Plain JavaScript, so that an old Node gets as far as this message.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19) || major === 21 || (major === 22 && minor < 3)) {
  const reason = `this is Node ${process.versions.node}, and ccp needs 20.19 or later. Switch to a current one.`;
  if (require.main !== module) throw new Error(`ccp: ${reason}`);
  console.error(`ccp: ${reason}`);
  const [command, ...argv] = process.argv.slice(2);
  if ((command === 'env' || command === 'init') && !process.stdout.isTTY) {
    const { failingScript } = require('../dist/fail-closed.cjs');
    require('fs').writeSync(1, failingScript(command, argv, process.env, `${__dirname}/../dist/shims`, reason));
  }
  process.exit(125);
}

// Compiling would be half of what ccp adds to a launch, so each bundle's compiled code is kept beside it. Node's own
// compile cache is not in Node 20, and costs more on later ones. See docs/measurements.md.
const fs = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');
const dist = `${__dirname}/../dist`;

// V8 checks only the source's length, and crashes on damaged code. So the file holds the source, and the code twice:
// comparing bytes takes a tenth of the time that loading a checksum would.
function readCompiled(cacheFile, source) {
  try {
    const kept = fs.readFileSync(cacheFile);
    const [end, size] = [source.length, (kept.length - source.length) / 2];
    const code = kept.subarray(end, end + size);
    const isSound = size > 0 && source.equals(kept.subarray(0, end)) && code.equals(kept.subarray(end + size));
    return isSound ? code : undefined;
  } catch {
    return undefined;
  }
}

function saveCompiled(cacheFile, source, filename) {
  const staged = `${cacheFile}.${process.pid}`;
  try {
    fs.accessSync(dist, fs.constants.W_OK);
    // V8 would otherwise leave out each function until it is first called.
    require('node:v8').setFlagsFromString('--no-lazy');
    const script = new Script(source.toString(), { filename });
    require('node:v8').setFlagsFromString('--lazy');
    const code = script.createCachedData();
    fs.writeFileSync(staged, Buffer.concat([source, code, code]));
    fs.renameSync(staged, cacheFile);
  } catch {
    // Where it can't be kept, ccp is only slower.
    fs.rm(staged, () => {});
  }
}

const bundles = new Map();

function load(bundle) {
  if (bundles.has(bundle)) return bundles.get(bundle);
  const source = fs.readFileSync(`${dist}/${bundle}`);
  const cacheFile = `${dist}/${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
  // Compiled code keeps this name wherever the package is installed. src/ui/trace.ts knows it.
  const filename = `ccp:${bundle}`;
  const cachedData = readCompiled(cacheFile, source) ?? saveCompiled(cacheFile, source, filename);
  const loaded = { exports: {}, dirname: __dirname };
  const requireFrom = (name) => (name.startsWith('./') ? load(name.slice(2)) : require(name));
  new Script(source.toString(), { filename, cachedData }).runInThisContext()(loaded, requireFrom);
  bundles.set(bundle, loaded.exports);
  return loaded.exports;
}

if (require.main === module) load('main.cjs').main(process.argv.slice(2));
else module.exports = { load };
