// What all of the library's functions have in common. Callers may be plain JavaScript, so what they give is checked.
import { createContext, type Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { withCallersSignal } from '../system/interrupts.js';
import { isObject } from '../system/json.js';
import { didYouMean } from '../system/suggest.js';

export type Environment = Record<string, string | undefined>;

/** Where a call takes place. These default to the process's own. */
export interface Surroundings {
  cwd?: string;
  env?: Environment;
}

export interface Abortable extends Surroundings {
  /** Ends the call as Ctrl-C ends a command: each entry is left old or new. The call rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Progress {
  profile: string;
  step: string;
  state: 'started' | 'done' | 'failed';
}

export interface Changing extends Abortable {
  onProgress?: (progress: Progress) => void;
}

/** Where a command would ask, a call with neither of these fails with the code `needs_yes`. */
export interface Asking<Plan = undefined> {
  yes?: boolean;
  confirm?: (question: string, plan: Plan) => boolean | Promise<boolean>;
}

/** A name, several names, or `all`. */
export type Profiles = string | string[];

const TYPES = {
  'a string': (value: unknown) => typeof value === 'string',
  'a boolean': (value: unknown) => typeof value === 'boolean',
  'a number': (value: unknown) => typeof value === 'number',
  'a function': (value: unknown) => typeof value === 'function',
  'an object': isObject,
  'a list of strings': (value: unknown) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
};
type Type = keyof typeof TYPES;

export const TEXT: Type = 'a string';
export const SWITCH: Type = 'a boolean';
export const NUMBER: Type = 'a number';
export const CALLBACK: Type = 'a function';
export const OBJECT: Type = 'an object';
export const LIST: Type = 'a list of strings';

/** The type of each option. The compiler holds it to the options that a function declares. */
export type Shape<Options> = { [Name in keyof Options]-?: Type };

export const SURROUNDINGS: Shape<Surroundings> = { cwd: TEXT, env: OBJECT };
export const ABORTABLE: Shape<Abortable> = { ...SURROUNDINGS, signal: OBJECT };
export const CHANGING: Shape<Changing> = { ...ABORTABLE, onProgress: CALLBACK };
export const ASKING: Shape<Asking> = { yes: SWITCH, confirm: CALLBACK };

function checked<T>(value: T, type: Type, what: string): T {
  if (!TYPES[type](value)) throw usageFailure(`${what} has to be ${type}.`);
  return value;
}

export const text = (value: string): string => checked(value, TEXT, 'A name or a path');
export const yesOrNo = (value: boolean): boolean => checked(value, SWITCH, 'Whether it is on');
export const list = (value: string | string[]): string[] => checked([value].flat(), LIST, 'A list of names');
export const joined = (profiles: Profiles): string => list(profiles).join();

/** A misspelled `profile` would otherwise mean another account. */
export function contextFor<Options extends Surroundings>(options: Options, shape: NoInfer<Shape<Options>>): Context {
  const known = Object.keys(shape);
  if (!isObject(options)) throw usageFailure('The options have to be an object.', `They are: ${known.join(', ')}`);
  for (const [name, value] of Object.entries(options)) {
    if (!known.includes(name))
      throw usageFailure(`There is no option "${name}".${didYouMean(name, known)}`, `They are: ${known.join(', ')}`);
    if (value !== undefined) checked(value, shape[name as keyof Options], `The option ${name}`);
  }
  return createContext({ cwd: options.cwd, env: options.env });
}

export async function call<Options extends Abortable, T>(
  options: Options,
  shape: NoInfer<Shape<Options>>,
  work: (context: Context) => T | Promise<T>,
): Promise<T> {
  const context = contextFor(options, shape);
  return withCallersSignal(options.signal, () => work(context));
}

/** For what only reads. With no signal to carry, Node need not follow the call through its promises, which slows them all. */
export async function quickCall<Options extends Abortable, T>(
  options: Options,
  shape: NoInfer<Shape<Options>>,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  const context = contextFor(options, shape);
  return options.signal ? withCallersSignal(options.signal, () => work(context)) : work(context);
}

export async function agree<Plan>({ yes, confirm }: Asking<Plan>, question: string, plan: Plan): Promise<void> {
  if (yes) return;
  if (!confirm) throw failure('needs_yes', `${question} Nothing was changed.`, 'Give the option yes or confirm.');
  if (!(await confirm(question, plan))) throw failure('declined', 'Nothing was changed.');
}
