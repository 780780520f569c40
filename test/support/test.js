// `test` with a sandbox, and on request a stand-in for Anthropic's API and a git marketplace.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test as base, expect, onTestFinished, vi } from 'vitest';
import { createContext } from '../../src/system/context.ts';
import { login, serveMarketplace } from './fixtures.js';
import { startAnthropic, startMockApi } from './mock-api.js';
import { Sandbox } from './sandbox.js';
import { agentSdk, node24, program, realClaude, repo } from './tools.js';

/** Seeded tests are quick by default. CCP_TEST_SCALE makes them longer, and CCP_TEST_SEED different. */
export const scale = Number(process.env.CCP_TEST_SCALE ?? 1);
export const seed = Number(process.env.CCP_TEST_SEED ?? 1);
export const runs = (usual) => ({ seed, numRuns: usual * scale });

/** Node 20 waits for a child, and Node 24 becomes it. */
export const NODES = [
  { runtime: 'this Node', node: process.execPath },
  { runtime: 'Node 24', node: node24() },
];

export const ODD_HOME = `hôme o'br $x "q"`;

export function sandbox(options) {
  const box = new Sandbox(options);
  onTestFinished(() => box.remove());
  return box;
}

/** Closes a server when the test ends. */
export async function closing(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

export const gateway = (options) => closing(startMockApi(options));

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  box: ({}, use) => use(sandbox()),
  api: async ({ box }, use) => use(await closing(startAnthropic(box))),
  market: async ({ box }, use) =>
    use(await closing(serveMarketplace(box, ['foo', 'bar', 'dep'], { dependencies: { bar: ['dep'] } }))),
  /** For calling the source directly. */
  context: ({ box }, use) => use(createContext({ env: box.env, cwd: box.project })),
});

/** A profile with a subscription login whose token is `token-NAME`. */
export async function signedIn(box, name, ...args) {
  const dir = await box.create(name, ...args);
  box.write(login(`token-${name}`), dir);
  return dir;
}

export function changeSettings(box, dir, changes) {
  const present = box.exists(dir, 'settings.json') ? box.json(dir, 'settings.json') : {};
  box.write({ 'settings.json': { ...present, ...changes } }, dir);
}

export function changeState(box, dir, changes) {
  const present = box.exists(dir, '.claude.json') ? box.json(dir, '.claude.json') : {};
  box.write({ '.claude.json': { ...present, ...changes } }, dir);
}

/** Spares an interactive or background Claude its first-run questions. */
export function skipQuestions(box, dir, folders = [box.project]) {
  const projects = Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }]));
  changeState(box, dir, { hasCompletedOnboarding: true, projects });
}

/** Ends the directory's background service when the test does. */
export function stopServiceAtEnd(box, dir) {
  onTestFinished(async () => {
    const daemon = (...args) => box.run('claude', ['daemon', ...args], { env: { CLAUDE_CONFIG_DIR: dir } });
    const [, sockets] = /sock dir: +(.*)/.exec((await daemon('status')).stdout);
    await daemon('stop', '--any');
    // Its jobs go on writing for a moment.
    await vi.waitUntil(async () => !(await box.ok('ps', ['-Aww', '-o', 'args'])).stdout.includes(sockets), 30_000);
  });
}

/** Waits for the model request that carries a prompt, at any of some mocks. */
export async function untilAsked(apis, prompt) {
  const find = () =>
    [apis]
      .flat()
      .flatMap(({ requests }) => requests)
      .find(({ raw }) => raw.includes(prompt));
  await expect.poll(find, { message: `a request with ${prompt}` }).toBeDefined();
  return find();
}

/** The environment that a command sees through `ccp exec`. */
export async function envOf(box, args, options) {
  return JSON.parse(
    (await box.ccp(['exec', ...args, '--', 'node', '-p', 'JSON.stringify(process.env)'], options)).stdout,
  );
}

/** The model request that one `claude -p` through `ccp exec` makes. */
export async function requestOf(box, api, args, claudeArgs = [], options) {
  api.requests.length = 0;
  const { stderr } = await box.ccp(['exec', ...args, '--', 'claude', '-p', 'hello', ...claudeArgs], options);
  return { ...api.requests.find(({ url }) => url.startsWith('/v1/messages')), stderr };
}

export function expectFailure(result, code, ...words) {
  expect(result.code, result.stdout + result.stderr).toBe(code);
  for (const word of words) expect(result.stderr).toContain(word);
  expect(result.stderr).not.toMatch(/^\s+at /m);
}

/** Every file and link below a folder, with its contents. */
export function snapshot(dir) {
  const entries = fs.readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(dir, entry.name);
    if (entry.isDirectory())
      return Object.entries(snapshot(file)).map(([inner, content]) => [`${entry.name}/${inner}`, content]);
    return [[entry.name, entry.isSymbolicLink() ? `-> ${fs.readlinkSync(file)}` : fs.readFileSync(file, 'latin1')]];
  });
  return Object.fromEntries(entries);
}

export function backdate(file, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  fs.lutimesSync(file, then, then);
}

const ps = (...args) => spawnSync(program('ps'), args, { encoding: 'utf8', maxBuffer: Infinity }).stdout;

export const isRunning = (pid) => /^\s*[^\sZ]/.test(ps('-o', 'stat=', '-p', String(pid)));

/** The processes that have the sandbox's home, each as the start of its command line. */
export const processesIn = (box) =>
  ps('axeww')
    .split('\n')
    .flatMap((line) => (`${line} `.includes(` HOME=${box.home} `) ? line.slice(0, 200) : []));

/** Starts a line of shell in a real pseudo-terminal, 80 columns wide. */
export function inTerminal(box, line, options) {
  return box.start(program('python3'), ['-IS', `${import.meta.dirname}/terminal.py`, line], {
    keepInputOpen: true,
    ...options,
    env: { SHELL: '/bin/sh', TERM: 'xterm', ...options?.env },
  });
}

export const untilPrinted = (child, text) => expect.poll(() => child.output.stdout).toContain(text);

/** A real Claude that stays running in a profile until its input is closed. */
export async function runningClaude(box, name) {
  const args = ['-p', '--input-format=stream-json', '--output-format=stream-json', '--verbose'];
  const child = box.start('ccp', ['exec', name, '--', 'claude', ...args], { keepInputOpen: true });
  child.stdin.write('{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}\n');
  await untilPrinted(child, 'control_response');
  return { stop: () => child.stdin.end() && child.done };
}

/** Runs sdk-worker.js. `ccp` holds arguments for the library's sdkOptions, and the rest are the SDK's own options. */
export async function throughSdk(box, request, options) {
  const args = [`${import.meta.dirname}/sdk-worker.js`, agentSdk(), `${repo}/dist/index.js`];
  const json = JSON.stringify({ pathToClaudeCodeExecutable: realClaude(), ...request });
  return JSON.parse((await box.ok('node', [...args, json], options)).stdout);
}

/** Claude adds a placeholder of its own whenever there are tools. */
export const toolsOf = ({ body }) =>
  body.tools.map(({ name }) => name).filter((name) => name !== 'DeferredToolPlaceholder');

/** The files in the store, but for ccp's own cache and settings. */
export const profileFiles = (box) =>
  Object.keys(snapshot(box.store)).filter((name) => !/^(cache\/|config\.json)/.test(name));

export const listed = async (box, name) => (await box.ccpJson('list')).find((profile) => profile.name === name);

/** Runs a ccp command that leads to Claude's own sign-in, and gives it a code. */
export async function loginWithClaude(box, args) {
  const child = box.start('ccp', args.split(' '), { keepInputOpen: true });
  await untilPrinted(child, 'Paste code');
  child.stdin.end('code#state\n');
  expect(await child.done).toMatchObject({ code: 0 });
  return child.done;
}

export const changesOf = ({ changes }) => changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`);
