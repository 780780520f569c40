// Taking a command back is a three-way merge: what it left is the base, and what it found is the other side.
import { SETTINGS } from '../claude/layout.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { isSame, mergeContents } from './diff.js';
import { isAtomic, isInstall, keyOf, sideOf, type Change, type EntryName, type KindName } from './entry.js';
import type { JournalRecord } from './journal.js';
import { KINDS } from './kinds/index.js';
import { sameButForModels, SIGN_IN, signInToReturnTo, signInValue, type SignInValue } from './kinds/sign-in.js';
import { followingChanges, isSyncState } from './kinds/sync.js';
import { readAffected } from './recording.js';
import { showChange, type ShownChange } from './shown.js';

export interface Left extends ShownChange {
  why: string;
}

export interface UndoPlan {
  changes: Change[];
  left: Left[];
}

/** Claude adds to these whenever it runs, so what a command put there is taken out from among the rest. */
const PIECEMEAL: KindName[] = ['prompts', 'project'];

const leave = (change: Change, why: string): Left => ({ ...showChange(change), why });

/** Why a change can't be made, unless that is a Claude that is only running just now. */
function obstacleTo(context: Context, profile: Profile, change: Change): string | undefined {
  try {
    return void KINDS[change.kind].check?.(context, profile, change);
  } catch (error) {
    const { code, message } = toProblem(error);
    if (code === 'service_running' || code === 'in_use') throw error;
    return message;
  }
}

function planSignIn({ name }: Profile, recorded: Change<SignInValue>, now: SignInValue): UndoPlan {
  const before = recorded.before!;
  const target = signInToReturnTo(before, recorded.after!);
  const change = { ...SIGN_IN, before: now, after: target };
  const lost = `a stored login does not come back. Run: ccp login ${name}`;
  if (!target) return { changes: [], left: [leave({ ...change, after: before }, lost)] };
  // `/model` writes a provider's model into the sign-in at any time.
  const isAboutModels = sameButForModels(before, recorded.after!);
  const isAsLeft = isAboutModels ? isSame('sign-in', now, recorded.after) : sameButForModels(now, recorded.after!);
  const isBack = isSame('sign-in', now, target);
  if (!isAsLeft && !isBack) return { changes: [], left: [leave(change, 'it has changed since.')] };
  const isWithoutLogin = target.stored.length < before.stored.length;
  return {
    changes: isBack ? [] : [change],
    left: isWithoutLogin ? [leave({ ...change, name: 'stored login' }, lost)] : [],
  };
}

export function planUndo(
  context: Context,
  profile: Profile,
  { changes, state, installed, isAutomatic }: JournalRecord,
): UndoPlan {
  const known = new Set(installed);
  const isStray = (entry: EntryName): boolean => Boolean(installed) && isInstall(entry) && !known.has(keyOf(entry));
  const [rest, signIn] = [
    changes.filter(({ kind }) => kind !== 'sign-in'),
    changes.find(({ kind }) => kind === 'sign-in'),
  ];
  const now = readAffected(context, profile, rest, isStray);
  const wasLeft = sideOf(rest, 'after');
  // A sync with nothing to do notes what it saw, too, and that is no change of the user's.
  const isOwn = (entry: EntryName): boolean => isSyncState(entry) || (state !== 'done' && !isAtomic(entry));
  const base = [...wasLeft.filter((entry) => !isOwn(entry)), ...now.filter(isOwn)];
  const merged = mergeContents(base, now, sideOf(rest, 'before'));

  const present = signIn && signInValue(profile);
  const recorded = { ...signIn, ...(state !== 'done' && { after: present }) } as Change<SignInValue>;
  const plan = present ? planSignIn(profile, recorded, present) : { changes: [], left: [] };
  for (const change of merged.conflicts) {
    const was = base.find((entry) => keyOf(entry) === keyOf(change))?.value;
    const joined = PIECEMEAL.includes(change.kind) && KINDS[change.kind].merge!(was, change.before, change.after);
    if (joined) merged.changes.push({ ...change, after: joined.value });
    else plan.left.push(leave(change, 'it has changed since.'));
  }

  // What was changed in a copy makes sense only with the link that the copy replaced.
  const copies = merged.conflicts.flatMap(({ kind, name }) => (kind === 'link' ? [name] : []));
  const isInCopy = ({ kind, name }: Change): boolean =>
    copies.includes(kind === 'setting' ? SETTINGS : name.split('/')[0]!);
  // Otherwise the next launch would do it all again.
  const stop = isAutomatic ? followingChanges(context, profile, { auto: false }) : [];
  const wanted = [...plan.changes.splice(0), ...merged.changes, ...stop];
  for (const change of wanted) {
    const why = isInCopy(change) ? 'it is in a copy that stays.' : obstacleTo(context, profile, change);
    if (why) plan.left.push(leave(change, why));
    else plan.changes.push(change);
  }
  return plan;
}
