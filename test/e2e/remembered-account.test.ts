// `/login` takes whichever account is open in the browser. Here the mock decides which that is.
import { expect } from 'vitest';
import { account, consoleLogin, login } from '../support/fixtures.js';
import {
  backdate,
  changeState,
  expectFailure,
  inTerminal,
  listed,
  loginWithClaude,
  requestOf,
  test as base,
} from '../support/test.js';

const test = base.extend({
  /** Runs a ccp command that leads to Claude's own sign-in, and finishes it as someone. */
  signIn: ({ box, api }, use) =>
    use((args, person, organization = 'acme') => {
      Object.assign(api.login, {
        access_token: `token-${person}`,
        refresh_token: `refresh-${person}-${Math.random()}`,
        account: { uuid: `id-${person}`, email_address: `${person}@example.com` },
        organization: { uuid: organization },
      });
      return loginWithClaude(box, args);
    }),
});

const expectRefused = async (box, name, ...words) =>
  expectFailure(await box.tryCcp(`exec ${name} -- claude -p hello`), 125, 'ccp login work --accept', ...words);

test('another account is refused until a new login, and `claude auth` still runs', async ({ box, api, signIn }) => {
  await box.create('work');
  await box.create('other');
  await signIn('login other', 'me');
  expect((await signIn('login work', 'me')).stdout).toMatch(/me@example.com, acme\nAlso on this account: other\n/);
  await signIn('exec work -- claude auth login', 'private');
  await expectRefused(box, 'work', 'me@example.com', 'private@example.com');
  expect(await inTerminal(box, 'ccp exec work').done).toMatchObject({ code: 125 });
  expect((await box.ccpJson('doctor work')).findings).toContainEqual(
    expect.objectContaining({ code: 'account_changed' }),
  );
  await box.ccp('exec work -- claude auth status');
  await signIn('login work', 'me');
  expect((await requestOf(box, api, ['work'])).credentials).toEqual(['token-me']);
});

test('the first launch remembers, another organization counts, and --accept takes it', async ({ box, api, signIn }) => {
  box.write({ ...login('token-me'), '.claude.json': { oauthAccount: account('me') } }, await box.create('work'));
  await signIn('exec work -- claude auth login', 'me', 'globex');
  await expectRefused(box, 'work', '(Acme)', '(globex)');
  await box.ccp('login work --accept');
  expect((await requestOf(box, api, ['work'])).credentials).toEqual(['token-me']);
});

test.for([
  ['a borrower', 'borrower', []],
  ['a borrower that is then purged', 'borrower', ['remove borrower --purge --yes']],
  ['a borrower that then stops sharing', 'borrower', ['unshare borrower login']],
  ['a throwaway', 'work --temp', []],
])("a sign-in inside %s changes the owner's account", async ([, inside, afterwards], { box, api, signIn }) => {
  await box.create('work');
  await signIn('login work', 'me');
  for (const name of ['borrower', 'sibling']) await box.create(name, '--from', 'work', '--share', 'login');
  await box.ccp('exec work -- claude -p hello');
  await signIn(`exec ${inside} -- claude auth login`, 'private');
  for (const line of afterwards) await box.ccp(line);
  for (const name of ['work', 'sibling']) await expectRefused(box, name, 'private@example.com');
  expect((await listed(box, 'work')).account).toBe('private@example.com');

  await box.ccp('login work --accept');
  expect((await requestOf(box, api, ['sibling'])).credentials).toEqual(['token-private']);
  await signIn('login work', 'me');
  expect((await requestOf(box, api, ['work'])).credentials).toEqual(['token-me']);
});

test('the same slip in the same borrower is caught a second time', async ({ box, signIn }) => {
  await box.create('work');
  await signIn('login work', 'me');
  await box.create('borrower', '--from', 'work', '--share', 'login');
  for (let time = 0; time < 2; time++) {
    await signIn('exec borrower -- claude auth login', 'private');
    await expectRefused(box, 'borrower');
    await signIn('login work', 'me');
    await box.ccp('exec borrower -- claude -p hello');
  }
});

test('a Console login is held too, but not default, a key, or a refreshed token', async ({ box, api }) => {
  const dir = await box.create('work');
  const become = (person) => {
    box.write(consoleLogin('token', `${person}@example.com`), `${dir}/anthropic`);
    box.write({ ...login(person) }, '.claude');
    changeState(box, box.home, { oauthAccount: account(person) });
  };
  become('me');
  await box.create('of-default', '--from', 'default', '--share', 'login');
  for (const name of ['work', 'default', 'of-default']) await box.ccp(`exec ${name} -- true`);
  box.write(consoleLogin('refreshed', 'me@example.com'), `${dir}/anthropic`);
  expect((await requestOf(box, api, ['work'])).credentials).toEqual(['refreshed']);
  become('private');
  await expectRefused(box, 'work');
  await box.ccp('login work --key-command true');
  for (const name of ['work', 'default', 'of-default']) await box.ccp(`exec ${name} -- true`);
});

test("once the owner has signed in again by itself, --accept does not take a borrower's word", async ({
  box,
  signIn,
}) => {
  await box.create('work');
  await signIn('login work', 'me');
  const borrower = await box.create('borrower', '--from', 'work', '--share', 'login');
  await signIn('exec borrower -- claude auth login', 'private');
  backdate(`${borrower}/.claude.json`, 0.001);
  await signIn('exec work -- claude auth login', 'me');
  expectFailure(await box.tryCcp('login work --accept'), 1, "can't tell", 'ccp login work');
});
