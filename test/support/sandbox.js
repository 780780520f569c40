// A scratch home and an environment built from nothing. Every run of ccp or claude in
// the tests, the demo and the benchmark goes through here.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findProgram, onWindows, realClaude, repo } from './tools.js';

// PATH holds only links to these, so a `claude` elsewhere on the machine is out of reach.
const SYSTEM_PROGRAMS = `sh bash env cat cp rm mv ls ln mkdir chmod head tail grep sed tr sort wc sleep touch printenv
  dirname basename readlink uname id git ps stty tty true false du seq which printf`.split(/\s+/);

const CCP = path.join(repo, 'bin/ccp.cjs');

/** Nothing listens on the discard port, so a request that no mock was set up for goes nowhere. */
const NO_API = 'http://127.0.0.1:9';

export class Sandbox {
  constructor({ homeName = 'home', node = process.execPath } = {}) {
    this.root = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'ccp-')));
    this.home = path.join(this.root, homeName);
    this.bin = path.join(this.root, 'bin');
    this.project = path.join(this.home, 'project');
    this.store = path.join(this.home, onWindows ? 'AppData/Local/ccp' : '.local/share/ccp');
    for (const folder of [this.project, this.bin, path.join(this.root, 'tmp')])
      fs.mkdirSync(folder, { recursive: true });

    this.env = {
      ...(onWindows ? this.#furnishWindows() : this.#furnish(node)),
      LANG: 'C.UTF-8',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      AWS_EC2_METADATA_DISABLED: 'true',
      METADATA_SERVER_DETECTION: 'none',
      HTTPS_PROXY: NO_API,
      NO_PROXY: '127.0.0.1',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_AUTHOR_NAME: 'ccp',
      GIT_AUTHOR_EMAIL: 'ccp@example.com',
      GIT_COMMITTER_NAME: 'ccp',
      GIT_COMMITTER_EMAIL: 'ccp@example.com',
    };
  }

  #furnish(node) {
    for (const name of SYSTEM_PROGRAMS) if (findProgram(name)) this.link(name, findProgram(name));
    this.link('node', node);
    this.link('claude', realClaude());
    this.link('ccp', CCP);
    return { HOME: this.home, PATH: this.bin, TMPDIR: path.join(this.root, 'tmp') };
  }

  /** Links need a privilege there, so PATH has the programs' own folders. */
  #furnishWindows() {
    const { SystemRoot } = process.env;
    this.write({ 'ccp.ps1': `\ufeff& node '${CCP}' $args\nexit $LASTEXITCODE\n` }, this.bin);
    const folders = [this.bin, path.dirname(process.execPath), path.dirname(realClaude()), `${SystemRoot}\\System32`];
    return {
      USERPROFILE: this.home,
      APPDATA: this.path('AppData/Roaming'),
      LOCALAPPDATA: this.path('AppData/Local'),
      TEMP: path.join(this.root, 'tmp'),
      TMP: path.join(this.root, 'tmp'),
      Path: folders.join(';'),
      PATHEXT: '.COM;.EXE;.BAT;.CMD;.JS',
      ComSpec: `${SystemRoot}\\System32\\cmd.exe`,
      OS: 'Windows_NT',
      SystemRoot,
    };
  }

  /** Puts a program on the sandbox's PATH, or takes it off when there is no target. */
  link(name, target) {
    fs.rmSync(path.join(this.bin, name), { force: true });
    if (target) fs.symlinkSync(target, path.join(this.bin, name));
  }

  path(...parts) {
    return path.resolve(this.home, ...parts);
  }

  /** Writes files below a folder: objects as JSON, and text that starts with #! as a program. */
  write(files, folder = this.home) {
    for (const [name, content] of Object.entries(files)) {
      const file = this.path(folder, name);
      const data = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, data, { mode: typeof data === 'string' && data.startsWith('#!') ? 0o755 : 0o600 });
    }
  }

  read(...parts) {
    return fs.readFileSync(this.path(...parts), 'utf8');
  }

  json(...parts) {
    return JSON.parse(this.read(...parts));
  }

  exists(...parts) {
    return fs.lstatSync(this.path(...parts), { throwIfNoEntry: false }) !== undefined;
  }

  /** Starts a program. `done` resolves to its status and output. */
  start(command, args = [], { env, cwd = this.project, input = '', keepInputOpen, ...options } = {}) {
    if (onWindows && command === 'ccp') [command, args] = [process.execPath, [CCP, ...args]];
    const child = spawn(command, args, { cwd, env: { ...this.env, ...env }, ...options });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    }
    child.stdin.on('error', () => {});
    if (!keepInputOpen) child.stdin.end(input);
    const done = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
    });
    return Object.assign(child, { done, output });
  }

  run(command, args, options) {
    return this.start(command, args, options).done;
  }

  async ok(command, args, options) {
    const result = await this.run(command, args, options);
    if (result.code !== 0) {
      throw new Error(`${command} ${args.join(' ')} exited ${result.code}\n${result.stdout}${result.stderr}`);
    }
    return result;
  }

  /** Runs ccp and returns whatever came of it. A string is split at spaces. */
  tryCcp(args, options) {
    return this.run('ccp', words(args), options);
  }

  /** Runs ccp and throws unless it succeeds. */
  ccp(args, options) {
    return this.ok('ccp', words(args), options);
  }

  async ccpJson(args, options) {
    return JSON.parse((await this.tryCcp([...words(args), '--json'], options)).stdout);
  }

  /** Runs the real claude without ccp, in a config directory or else the default one. */
  claude(dir, args, options = {}) {
    return this.ok('claude', words(args), { ...options, env: { CLAUDE_CONFIG_DIR: dir, ...options.env } });
  }

  /** Creates a profile and returns its directory. */
  async create(name, ...args) {
    return JSON.parse((await this.ccp(['create', name, ...args, '--json'])).stdout).dir;
  }

  remove() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

const words = (args) => (typeof args === 'string' ? args.split(' ').filter(Boolean) : args);
