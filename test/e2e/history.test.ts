import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { projectFolder } from '../../src/claude/transcripts.ts';
import {
  changeState,
  expectFailure,
  inTerminal,
  runningClaude,
  signedIn,
  snapshot,
  test,
  untilPrinted,
} from '../support/test.js';
import { program } from '../support/tools.js';
import { said, writeConversation } from '../support/transcripts.js';

const titles = async (box, args = '', options) =>
  (await box.ccpJson(`history ${args}`, options)).map(({ title }) => title);
const ask = async (box, name, prompt, options) =>
  JSON.parse((await box.ccp(`exec ${name} -- claude -p ${prompt} --output-format json`, options)).stdout).session_id;

describe('history', () => {
  test("lists the real Claude's conversations in every profile, newest first", async ({ box, api }) => {
    await Promise.all(['work', 'acme'].map((name) => signedIn(box, name)));
    const long = box.path('a'.repeat(120), 'é'.repeat(100));
    fs.mkdirSync(long, { recursive: true });
    const old = writeConversation(box, '.claude', box.path('elsewhere'), [said('user', 'mine')], { daysAgo: 7 });
    const ids = [await ask(box, 'work', 'first'), await ask(box, 'acme', 'second', { cwd: long })];
    expect(api.credentials()).toEqual(['token-work', 'token-acme']);

    expect(await box.ccpJson('history')).toMatchObject([
      { id: ids[1], profile: 'acme', cwd: long, title: 'second', running: false },
      {
        id: ids[0],
        profile: 'work',
        cwd: box.project,
        title: 'first',
        updatedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      },
      { id: old.id, profile: 'default' },
    ]);
    expect(box.exists((await box.ccpJson('path acme')).dir, 'projects', projectFolder(long))).toBe(true);
    expect(await titles(box, '--here')).toEqual(['first']);
    expect(await titles(box, 'all --limit 1')).toEqual(['second']);
    expect(await titles(box, '--grep PONG')).toEqual(['second', 'first']);
    // Every transcript has this in its system prompt and tools.
    expect(await titles(box, '--grep Bash')).toEqual([]);
    expect((await box.ccp('history default')).stdout).toMatch(
      `${old.id.slice(0, 8)}  default  7d ago    ~/elsewhere  mine`,
    );
    expect((await box.ccp(['__complete', `ccp resume work --id ${old.id.slice(0, 6)}`])).stdout).toBe(`${old.id}\n`);
  });

  test('--running shows the ones that are open', async ({ box }) => {
    const dir = await box.create('work');
    const claude = await runningClaude(box, 'work');
    const marker = fs.readdirSync(`${dir}/sessions`).find((name) => name.endsWith('.json'));
    writeConversation(box, dir, box.project, [said('user', 'open')], {
      id: box.json(dir, 'sessions', marker).sessionId,
    });
    writeConversation(box, dir, box.project, [said('user', 'closed')]);
    expect(await titles(box, '--running')).toEqual(['open']);
    await claude.stop();
    expect(await titles(box, '--running')).toEqual([]);
  });

  test('a title is the given name, else the made one, else the first thing typed', async ({ box }) => {
    const filler = said('assistant', [{ type: 'text', text: 'x'.repeat(30_000) }]);
    const made = { type: 'ai-title', aiTitle: 'made' };
    [
      [made, said('user', 'typed'), filler, { type: 'custom-title', customTitle: 'given' }, filler],
      [made, said('user', 'typed'), filler, filler, filler, { type: 'last-prompt', lastPrompt: 'last' }],
      [said('user', 'caveat', { isMeta: true }), said('user', [{ type: 'text', text: ' two\nlines ' }])],
      [
        said(
          'user',
          '<command-message>a</command-message>\n<command-name>/a</command-name>\n<command-args>b</command-args>',
        ),
      ],
    ].forEach((lines, daysAgo) => writeConversation(box, '.claude', box.project, lines, { daysAgo }));
    expect(await titles(box)).toEqual(['given', 'made', 'two lines', '/a b']);
  });

  test.for([
    ['needle', 'first line\nthe NEEDLE is here\nlast line', 'the NEEDLE is here'],
    ['ÜBERGRÖßE', 'eine übergröße', 'eine übergröße'],
    ['привет', 'ПРИВЕТ, мир', 'ПРИВЕТ, мир'],
    ['say "a\\b" (x.*', 'I say "A\\B" (x.*)', 'I say "A\\B" (x.*)'],
    ['far', `${'word '.repeat(500)}far away`, `…${'word '.repeat(6)}far away`],
    ['token', `the token is ghp_${'a1B2c3'.repeat(6)}`, 'the token is ***'],
  ])('--grep %s gives the matching line', async ([text, words, match], { box }) => {
    const result = [{ type: 'tool_result', content: words }];
    writeConversation(box, '.claude', box.project, [said('user', 'tools'), said('user', result)]);
    writeConversation(box, '.claude', box.project, [
      said('user', 'hi'),
      said('assistant', [{ type: 'text', text: words }]),
    ]);
    expect(await box.ccpJson(['history', '--grep', text])).toMatchObject([{ title: 'hi', match }]);
  });

  test('a damaged or huge transcript stops nothing, and its text stays text', async ({ box }) => {
    const write = (lines, daysAgo) => writeConversation(box, '.claude', box.project, lines, { daysAgo });
    write([`${'x'.repeat(40_000_000)}needle`], 1);
    write(
      [
        '\0\0{"cwd":\n',
        '{"type":"user","message":5,"cwd":7}\n',
        'null\n',
        said('user', 'needle \x1b[2J\u202e'),
        '{"ty',
      ],
      2,
    );
    write([said('user', 'big'), said('user', 'y'.repeat(20_000_000)), said('user', 'needle after it')], 3);
    fs.mkdirSync(box.path('.claude/projects/x/folder.jsonl'), { recursive: true });
    await box.ok(program('mkfifo'), [box.path('.claude/projects/x/pipe.jsonl')]);
    expect(await titles(box)).toEqual([null, 'needle \x1b[2J\u202e', 'big']);
    const { stdout } = await box.ccp('history --grep needle');
    expect(stdout).toMatch(/needle \\u001b\[2J\\u202e[^]*needle after it/);
    expectFailure(await box.tryCcp('history --limit many'), 2, 'takes a number');
  });

  test('a terminal gets a screenful that fits', async ({ box }) => {
    for (let n = 0; n < 25; n++)
      writeConversation(box, '.claude', `/${'long/'.repeat(20)}end`, [said('user', 'words '.repeat(40))]);
    const lines = (await inTerminal(box, 'ccp history', { env: { NO_COLOR: '1' } }).done).stdout.trim().split('\r\n');
    expect([lines.length, lines.at(-1)]).toEqual([22, expect.stringContaining('--limit')]);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines[1]).toContain('long/end');
  });
});

describe('resume without --from', () => {
  test('an id finds its profile and its folder, and trust comes along', async ({ box, api }) => {
    const [first, second] = [await signedIn(box, 'first'), await signedIn(box, 'second')];
    changeState(box, first, { projects: { [box.project]: { hasTrustDialogAccepted: true } } });
    const id = await ask(box, 'first', 'old-words');
    const before = snapshot(first);
    const elsewhere = { cwd: box.root };

    await box.ccp(`resume second --id ${id.slice(0, 8)} -- -p more`, elsewhere);
    expect(api.requests.at(-1)).toMatchObject({
      credentials: ['token-second'],
      raw: expect.stringContaining('old-words'),
    });
    expect(box.json(second, '.claude.json').projects[box.project].hasTrustDialogAccepted).toBe(true);
    expect(await box.ccpJson('history second')).toMatchObject([{ cwd: box.project }]);
    expect(snapshot(first)).toEqual(before);

    await box.ccp('use second --global');
    await box.ccp(`resume --id ${id} -- -p again`, elsewhere);
    expect(api.requests.at(-1).credentials).toEqual(['token-first']);
    expect(await box.ccpJson('history first --grep again')).toMatchObject([{ id }]);
  });

  test("a look-alike folder's conversation is not taken, and a refusal leaves no copy", async ({ box }) => {
    const [dir, cwd] = [await box.create('acme'), box.path('acme/app')];
    box.write({ 'acme/app/.keep': '', stub: '#!/bin/sh\n' });
    const { id } = writeConversation(box, '.claude', cwd, [said('user', 'own')], { daysAgo: 1 });
    writeConversation(box, '.claude', box.path('acme-app'), [said('user', 'other')]);
    box.write({ [`.claude/file-history/${id}/x@v1`]: 'checkpoint', [`${dir}/settings.json`]: '{' });
    const options = { cwd, env: { CCP_CLAUDE: box.path('stub') } };
    expect((await box.tryCcp('resume acme --from default', options)).code).not.toBe(0);
    box.write({ 'settings.json': {} }, dir);
    await box.ccp('resume acme --from default', options);
    const copies = await box.ccpJson('history acme');
    expect([copies.map(({ title }) => title), box.read(dir, 'file-history', copies[0].id, 'x@v1')]).toEqual([
      ['own'],
      'checkpoint',
    ]);
  });

  test('trust is not written under a running Claude, nor made up', async ({ box, api }) => {
    const [first, second] = [await signedIn(box, 'first'), await signedIn(box, 'second')];
    const id = await ask(box, 'first', 'old-words');
    const isTrusted = () => Boolean(box.json(second, '.claude.json').projects?.[box.project]?.hasTrustDialogAccepted);
    await box.ccp(`resume second --id ${id} -- -p more`);
    expect(isTrusted()).toBe(false);
    changeState(box, first, { projects: { [box.project]: { hasTrustDialogAccepted: true } } });
    const claude = await runningClaude(box, 'second');
    await box.ccp(`resume second --id ${id} -- -p more`);
    await claude.stop();
    expect([isTrusted(), api.credentials()]).toEqual([false, ['token-first', 'token-second']]);
  });

  test("a terminal offers this folder's conversations, and nothing is guessed without one", async ({ box, api }) => {
    await Promise.all(['first', 'second'].map((name) => signedIn(box, name)));
    for (const words of ['older-words', 'newer-words']) await ask(box, 'first', words);
    expectFailure(await box.tryCcp('resume second'), 2, 'ccp history --here');
    const child = inTerminal(box, 'ccp resume second -- -p more');
    await untilPrinted(child, 'older-words');
    child.stdin.write('\x1b[B\r');
    await child.done;
    expect(api.requests.at(-1)).toMatchObject({
      credentials: ['token-second'],
      raw: expect.stringContaining('older-words'),
    });
  });
});

test('a long list is kept, follows each change, and goes with its profile', async ({ box }) => {
  const dir = await box.create('work');
  const all = Array.from({ length: 200 }, (_, n) =>
    writeConversation(box, dir, box.project, [said('user', `title-${n}`)], { daysAgo: n }),
  );
  const kept = () => JSON.stringify(snapshot(`${box.store}/cache`));
  expect(await titles(box)).toHaveLength(200);
  expect(kept()).toContain('title-199');
  fs.rmSync(all[199].file);
  fs.appendFileSync(all[5].file, '{"type":"custom-title","customTitle":"renamed"}\n');
  expect(await titles(box)).toEqual(expect.arrayContaining(['renamed', 'title-198']));
  expect(kept()).not.toContain('title-199');
  await box.ccp('remove work --purge --yes');
  expect(kept()).not.toContain('title-');
});
