import pMap from 'p-map';
import * as native from '../claude/server-commands.js';
import { type Server, type Servers, userServers } from '../claude/servers.js';
import { claudeInScratch } from '../launch/claude-in.js';
import { Backup } from '../profile/backups.js';
import { profileId } from '../profile/profile.js';
import { withScratch } from '../profile/scratch.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import { isEmpty, pick, sameJson } from '../system/json.js';
import { didYouMean } from '../system/suggest.js';
import type { Job, Workplace } from './job.js';

/** Claude fills in or leaves out what is implied, depending on how a server was added. */
export function sameServer(a: Server | undefined, b: Server): boolean {
  const stated = (server: Server): Server =>
    pick(server, (_key, value) => value !== 'stdio' && !(typeof value === 'object' && isEmpty(value ?? {})));
  return a !== undefined && sameJson(stated(a), stated(b));
}

/** Has Claude check every server, in a scratch directory, before any profile is touched. */
export async function rehearseServers(context: Context, servers: Servers): Promise<void> {
  if (isEmpty(servers)) return;
  await withScratch(context.store, async (dir) => {
    const rehearse = ([name, server]: [string, Server], index: number): Promise<void> =>
      native.rehearseServer(claudeInScratch(context, `${dir}/${index}`), name, server);
    await pMap(Object.entries(servers), rehearse, { concurrency: 4, stopOnError: false }).catch(
      (error: AggregateError) => {
        throw error.errors[0];
      },
    );
  });
}

/** In a form that `add-mcp` takes. Returns the server. */
export function backUpServer({ claude }: Workplace, name: string, backup: Backup): Server {
  const server = userServers(claude)[name] ?? {};
  backup.saveJson(`server-${encodeURIComponent(name)}.json`, { mcpServers: { [name]: server } });
  return server;
}

/** Claude can only remove and add, so the old server is backed up first, and put back if the new one fails. */
function replaceServer(place: Workplace, name: string, server: Server, backup: Backup): Promise<void> {
  const { claude } = place;
  const old = backUpServer(place, name, backup);
  return interruptible(async (signal) => {
    try {
      await native.removeServer(claude, name);
      await native.addServer(claude, name, server);
    } catch (error) {
      if (!userServers(claude)[name]) await native.addServer(claude, name, old);
      throw error;
    }
    signal.throwIfAborted();
  });
}

export async function putServer(place: Workplace, name: string, server: Server, backup: Backup): Promise<string> {
  const present = (): Server | undefined => userServers(place.claude)[name];
  if (sameServer(present(), server)) return `the server ${name} is already there`;
  if (present()) {
    await replaceServer(place, name, server, backup);
    return `replaced the server ${name}`;
  }
  await native.addServer(place.claude, name, server).catch((error: unknown) => {
    // Someone else may just have added the same.
    if (!sameServer(present(), server)) throw error;
  });
  return `added the server ${name}`;
}

export function addServers(context: Context, servers: Servers, replace: boolean): Job {
  return async (place, attempt) => {
    const present = userServers(place.claude);
    const taken = Object.keys(servers).filter((name) => present[name] && !sameServer(present[name], servers[name]!));
    if (taken.length > 0 && !replace) {
      throw failure(
        'server_exists',
        `A different server is already named ${taken.join(', ')}. Nothing was added.`,
        'Add --replace to replace it.',
      );
    }
    const backup = new Backup(context.store, profileId(place.profile));
    for (const [name, server] of Object.entries(servers)) await attempt(() => putServer(place, name, server, backup));
  };
}

export async function removeServer({ claude }: Workplace, name: string): Promise<string> {
  const names = Object.keys(userServers(claude));
  if (!names.includes(name)) return `has no server ${name}.${didYouMean(name, names)}`;
  await native.removeServer(claude, name);
  return `removed the server ${name}`;
}
