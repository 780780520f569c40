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

function saveCompiled(cacheFile, source, script) {
  const staged = `${cacheFile}.${process.pid}`;
  try {
    const code = script.createCachedData();
    fs.writeFileSync(staged, Buffer.concat([source, code, code]));
    fs.renameSync(staged, cacheFile);
  } catch {
    // Where it can't be kept, ccp is only slower.
    fs.rm(staged, () => {});
  }
}

/** Once a first run has gone well, or has gone on for long, V8 has compiled just the functions that it needs. */
function afterUse(save) {
  const { execve } = process;
  if (execve) process.execve = (...args) => (save(), execve(...args));
  const atExit = (code) => code === 0 && save();
  process.on('exit', atExit);
  setTimeout(() => process.off('exit', atExit) && save(), 500).unref();
}

function canSave() {
  try {
    return (fs.accessSync(dist, fs.constants.W_OK), true);
  } catch {
    return false;
  }
}

// Loading compiled code costs by its size. So a launch has a file with only what it runs, and all else one with everything.
const LAUNCHES = ['exec', 'env', 'current', '__shim', '__wrapper', '__statusline'];
const launch = require.main === module && LAUNCHES.includes(process.argv[2]) ? process.argv[2] : undefined;

function compile(bundle, source) {
  const stem = `${dist}/${bundle}.${process.version}-${process.platform}-${process.arch}`;
  // Compiled code keeps this name wherever the package is installed. src/ui/trace.ts knows it.
  const script = (cachedData) => new Script(source.toString(), { filename: `ccp:${bundle}`, cachedData });
  const isLaunch = launch && /^(main|commands\+direct)/.test(bundle);
  const kept = isLaunch && readCompiled(`${stem}.${launch}.cache`, source);
  if (kept) return script(kept);
  if (isLaunch && canSave()) {
    const fresh = script();
    afterUse(() => saveCompiled(`${stem}.${launch}.cache`, source, fresh));
    return fresh;
  }
  const whole = readCompiled(`${stem}.cache`, source);
  if (whole || !canSave()) return script(whole);
  require('node:v8').setFlagsFromString('--no-lazy');
  const fresh = script();
  require('node:v8').setFlagsFromString('--lazy');
  saveCompiled(`${stem}.cache`, source, fresh);
  return fresh;
}

const bundles = new Map();

function load(bundle) {
  if (bundles.has(bundle)) return bundles.get(bundle);
  const loaded = { exports: {}, dirname: __dirname };
  const requireFrom = (name) => (name.startsWith('./') ? load(name.slice(2)) : require(name));
  compile(bundle, fs.readFileSync(`${dist}/${bundle}`)).runInThisContext()(loaded, requireFrom);
  bundles.set(bundle, loaded.exports);
  return loaded.exports;
}

if (require.main === module) load('main.cjs').main(process.argv.slice(2));
else module.exports = { load };
