// What is timed. Each case yields rows of [work, milliseconds, baseline, its milliseconds, target].
// A target of "≤ n" bounds ccp's time over the baseline's, and "≥ n" the baseline's over ccp's.
import fs from 'node:fs';
import { rootCertificates } from 'node:tls';
import { history, statusline } from './history-cases.js';
import { race, runSync } from './measure.js';
import { fleet, sync } from './sync-cases.js';
import { orchestrator } from './worker-cases.js';
import { SERVERS } from './set-ups.js';

const NODE = 'node -e 0';

async function* againstNode(box, rounds, lines, target, options) {
  const [baseline, ...times] = await race(box, rounds, [NODE, ...Object.values(lines)], options);
  for (const [index, work] of Object.keys(lines).entries()) yield [work, times[index], NODE, baseline, target];
}

const launchTarget = (isNode20) => (isNode20 ? '≤ 1.4' : '≤ 1.25');
const commands = (...lines) => Object.fromEntries(lines.map((line) => [line, `ccp ${line}`]));
const purge = (box, names) => box.tryCcp(`remove ${names} --purge --yes`);

async function* launch({ box, stub }, { isNode20 }) {
  const lines = {
    exec: 'ccp exec -- claude -p hello',
    shim: `${box.store}/shims/claude -p hello`,
    ...commands('current', 'path work', 'env', 'init bash'),
    completion: ['ccp', '__complete', 'ccp exec w'],
  };
  yield* againstNode(box, 61, lines, launchTarget(isNode20), { env: stub });

  // Node parses every certificate that it knows at its start if this is set, which the shim spares ccp's own.
  box.write({ 'extra.pem': rootCertificates[0] });
  const withCertificate = () => runSync(box, lines.shim, { ...stub, NODE_EXTRA_CA_CERTS: box.path('extra.pem') });
  yield* againstNode(box, 61, { 'shim, with NODE_EXTRA_CA_CERTS': withCertificate }, '≤ 1.5');

  if (!box.exists('.ccs')) runSync(box, 'ccs auth create work', stub);
  const [ours, peer] = await race(box, 21, ['ccp exec work -- claude -p hello', 'ccs work -p hello'], { env: stub });
  yield ['exec', ours, '@kaitranntt/ccs', peer, '≥ 9'];
}

/** In a checkout that only the last of them fits. */
async function* rules({ box, stub }, { isNode20 }) {
  const work = { name: 'work', dir: (await box.ccpJson('path work')).dir };
  const many = (key) => Object.fromEntries(Array.from({ length: 250 }, (_, n) => [key(n), work]));
  const all = { format: 1, folders: many((n) => `/clients/c${n}`), remotes: many((n) => `github.com/org${n}/*`) };
  box.write({
    [`${box.store}/rules.json`]: all,
    'project/.git/config': '[remote "origin"]\n\turl = git@github.com:org249/api.git\n',
  });
  yield* againstNode(box, 61, { 'exec, with 500 rules': 'ccp exec -- claude -p hello' }, launchTarget(isNode20), {
    env: stub,
  });
  for (const file of [`${box.store}/rules.json`, box.path('project/.git')]) fs.rmSync(file, { recursive: true });
}

async function* library({ box, installed }) {
  const call = (code) => [
    'node',
    '--input-type=module',
    '-e',
    `const ccp = await import('${installed}/dist/index.js'); await ccp.${code}`,
  ];
  const calls = (...codes) => Object.fromEntries(codes.map((code) => [`library: import, ${code}`, call(code)]));
  yield* againstNode(box, 31, calls('currentProfile()', 'sdkOptions()', 'launchEnvironment()'), '≤ 1.6');
  const others = calls(
    "planLaunch(['claude'])",
    'listProfiles()',
    'listRules()',
    "getConfig('p1')",
    "setConfig('p1', 'env.DEBUG', '1')",
    'listChanges()',
    'undo({ yes: true })',
    "sync('work')",
    "diff('p1', 'p2')",
    "showProfile('p1')",
    "doctor({ profile: 'p1' })",
    'history({ limit: 20 })',
    "temporaryProfile({ from: 'p1' }).then((made) => made.remove())",
  );
  yield* againstNode(box, 5, others);
}

async function* store({ box }, { size }) {
  yield* againstNode(box, 15, commands('--help'), '≤ 4.5');
  yield* againstNode(box, 15, commands('list'), size === 'small' ? '≤ 4.5' : '≤ 10');
  const [baseline, rename, , remove, restore] = await race(box, 15, [
    NODE,
    'ccp rename p1 moved',
    'ccp rename moved p1',
    'ccp remove p1',
    'ccp restore p1',
  ]);
  yield ['rename', rename, NODE, baseline, '≤ 4.5'];
  yield ['remove', remove, NODE, baseline, '≤ 4.5'];
  yield ['restore', restore, NODE, baseline];
}

async function* others({ box }) {
  const lines = commands(
    'create new',
    'login new --key-command true',
    'share new rules --from p1',
    'unshare new rules',
    'add-mcp new notes -- true',
    'remove-mcp new notes',
    'remove new --purge --yes',
    'use work',
    'use --list',
    'statusline p1 --install',
    'statusline p1 --uninstall',
    'undo --list',
    'show p1',
    'exec p1 --temp -- true',
    'exec --template lean -- true',
  );
  yield* againstNode(box, 5, lines);
}

async function* change({ box }) {
  const lines = {
    'config: read': 'ccp config p1 model',
    'config: set a variable': 'ccp config p1 env.DEBUG 1',
    undo: 'ccp undo --yes',
  };
  yield* againstNode(box, 15, lines, '≤ 5');
  yield* againstNode(box, 5, {
    'config: add a rule, which Claude judges': 'ccp config p1 permissions.deny Write --add',
    'config: a variable in all': 'ccp config all env.DEBUG 1',
    'undo in all': 'ccp undo --yes',
    'undo NAME': 'ccp undo p1 --yes',
  });
}

async function* clone({ box, market, pluginIds }, { size }) {
  const scratch = box.path('scratch');
  const before = async () => {
    await purge(box, 'copy');
    fs.rmSync(scratch, { recursive: true, force: true });
    fs.mkdirSync(scratch);
    runSync(box, ['/bin/sync']);
  };
  const create = 'ccp create copy --from default';
  if (size === 'small') {
    const replay = async () => {
      await box.claude(scratch, `plugin marketplace add ${market.url}`);
      for (const id of pluginIds) await box.claude(scratch, `plugin install ${id}`);
      for (const [name, config] of Object.entries(SERVERS))
        await box.claude(scratch, ['mcp', 'add-json', '--scope=user', name, JSON.stringify(config)]);
    };
    const [ours, native] = await race(box, 7, [create, replay], { before });
    yield ['clone, 10 plugins and 5 servers', ours, 'native installs', native, '≥ 12'];
  } else {
    const copy = [
      'cp',
      '-a',
      ...['.claude/skills', '.claude/plugins', '.claude/settings.json', '.claude.json'].map((entry) => box.path(entry)),
      scratch,
    ];
    const [ours, plain] = await race(box, 5, [create, copy], { before });
    await before();
    box.write({ 'peak.cjs': `process.on('exit', () => console.error(process.resourceUsage().maxRSS))` });
    const peak = Math.round(runSync(box, create, { NODE_OPTIONS: `--require ${box.path('peak.cjs')}` }).stderr / 1000);
    yield [`clone (peak memory ${peak} MB)`, ours, 'cp -a', plain, '≤ 1.3'];
  }
  await before();
}

async function* install({ box, market, pluginIds }, { size }) {
  if (size !== 'small') return;
  const [names, ids] = [['i1', 'i2', 'i3', 'i4'], pluginIds.slice(0, 5)];
  let dirs;
  const before = async () => {
    await purge(box, names.join(' '));
    dirs = await Promise.all(names.map((name) => box.create(name)));
    await box.ccp(`add-marketplace ${names} ${market.url}`);
  };
  const loop = async () => {
    for (const dir of dirs) for (const id of ids) await box.claude(dir, `plugin install ${id}`);
  };
  const [ours, native] = await race(box, 5, [() => box.ccp(['install-plugin', `${names}`, ...ids]), loop], { before });
  await purge(box, names.join(' '));
  yield ['5 plugins into 4 profiles', ours, 'native loop', native, '≥ 1.5'];
}

async function* lean({ box, api }, { size }) {
  if (size !== 'small') return;
  const { dir } = await box.ccpJson('path p2');
  const settings = box.json(dir, 'settings.json');
  box.write(
    { 'settings.json': { ...settings, env: { ANTHROPIC_BASE_URL: api.url, ENABLE_TOOL_SEARCH: 'true' } } },
    dir,
  );
  const bytes = [];
  const sized = (index, call) => () =>
    call().then(() => (bytes[index] = api.requests.at(-1).bytes.toLocaleString('en-US')));
  const [ours, plain] = await race(box, 9, [
    sized(0, () => box.ccp('exec p2 --lean -- claude -p hello')),
    sized(1, () => box.claude(dir, '-p hello')),
  ]);
  yield [`exec --lean (${bytes[0]} bytes)`, ours, `claude -p (${bytes[1]} bytes)`, plain, '≥ 1.3'];
}

/** The round that warms the caches is the first examination. */
async function* doctor({ box }, { size }) {
  const env = { PATH: `${box.store}/shims:${box.bin}` };
  const more = Array.from({ length: size === 'small' ? 20 : 0 }, (_, n) => `d${n}`);
  for (const name of more) await box.create(name, '--from', 'p1', '--share', 'login');
  const work = `doctor again, ${(await box.ccpJson('list')).length} profiles`;
  yield* againstNode(box, 7, { [work]: 'ccp doctor' }, size === 'small' ? '≤ 15' : '≤ 100', { env });
  if (more.length > 0) await purge(box, more.join(' '));
}

async function* growth({ box }, { size, tenth }) {
  if (size !== 'large') return;
  const [gc, du, startUp] = await race(box, 5, ['ccp gc --dry-run', ['du', '-s', box.store], 'ccp gc --help']);
  yield ['gc --dry-run', gc, '3 × du, plus start-up', 3 * du + startUp, '≤ 1'];
  for (const line of ['gc --dry-run', 'diff default work', 'export work out', 'doctor']) {
    const boxes = [box, tenth.box];
    const before = (index) =>
      ['project/out', ...['verdicts', 'sound'].map((cache) => `${boxes[index].store}/cache/${cache}`)].forEach((file) =>
        fs.rmSync(boxes[index].path(file), { recursive: true, force: true }),
      );
    const run = (one) => () => runSync(one, `ccp ${line}`, { PATH: `${one.store}/shims:${one.bin}` });
    const [large, smaller] = await race(box, line === 'doctor' ? 1 : 3, boxes.map(run), { before });
    yield [line.split(' ')[0], large, 'a tenth of the data', smaller, '≤ 10'];
  }
}

export const CASES = {
  launch,
  rules,
  library,
  store,
  others,
  change,
  clone,
  install,
  sync,
  fleet,
  history,
  statusline,
  lean,
  orchestrator,
  doctor,
  growth,
};
