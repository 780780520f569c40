import { settleStore, withStoreLock } from '../profile/changes.js';
import { FORMAT } from '../profile/format.js';
import { followReference } from '../profile/profile.js';
import { readRules, rulesFile, withThisHome, type Rules } from '../profile/rules.js';
import { readConfig, type Reference } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { sorted } from '../system/json.js';
import { writeJson } from '../system/write.js';

export interface ListedRule {
  kind: 'private' | 'remote' | 'global' | 'require';
  /** The folder or the pattern. */
  rule?: string;
  /** Absent for `require`. */
  name?: string;
  /** Why it leads to no profile. */
  problem?: string;
}

export async function changeRules(context: Context, change: (rules: Rules) => Rules): Promise<void> {
  const { store } = context;
  await settleStore(context);
  await withStoreLock(store, () =>
    writeJson(rulesFile(store), { format: FORMAT, ...withThisHome(change(readRules(context)), context.home) }),
  );
}

/** Those that the store holds. A `.ccprofile` is its project's. */
export function listRules(context: Context): ListedRule[] {
  const [{ folders = {}, remotes = {}, require }, { global }] = [readRules(context), readConfig(context.store)];
  const known = new Map<string | undefined, Pick<ListedRule, 'name' | 'problem'>>();
  const follow = (reference: Reference): Pick<ListedRule, 'name' | 'problem'> => {
    try {
      return { name: followReference(context, reference, 'It').name };
    } catch (error) {
      return { name: reference.name, problem: toProblem(error).message };
    }
  };
  const listed = (kind: ListedRule['kind'], rule: string | undefined, reference: Reference): ListedRule => {
    if (!known.has(reference.dir)) known.set(reference.dir, follow(reference));
    return { kind, rule, ...known.get(reference.dir) };
  };
  return [
    ...Object.entries(sorted(folders)).map(([folder, reference]) => listed('private', folder, reference)),
    ...Object.entries(sorted(remotes)).map(([pattern, reference]) => listed('remote', pattern, reference)),
    ...(global ? [listed('global', undefined, global)] : []),
    ...(require ? [{ kind: 'require' as const }] : []),
  ];
}
