// Watches a call's input tokens. The output passes through untouched.
import readline from 'node:readline';
import type { TokenMeter } from '../claude/usage.js';
import { supervise } from '../launch/hand-over.js';
import type { Note } from '../launch/notes.js';
import type { Launch } from '../launch/prepare.js';
import type { Context } from '../system/context.js';
import { stop } from '../system/orphans.js';
import type { Child, Ending } from '../system/spawn.js';
import { count } from '../system/text.js';
import { raiseAlarm, type BreachOwner } from './alarm.js';

export interface Ceiling {
  tokens: number;
  onBreach?: string;
  /** End a call that goes over it. */
  stops?: boolean;
}

/** As `timeout` does. */
const STOPPED: Ending = { code: 124, signal: null };

export async function runUnderCeiling(
  context: Context,
  launch: Launch,
  {
    tokens: ceiling,
    onBreach,
    stops,
    owner,
    meter,
    say,
  }: Ceiling & { owner: BreachOwner; meter: TokenMeter; say: (note: Note) => void },
): Promise<Ending> {
  let alarm: Promise<string | undefined> | undefined;
  const breach = (child: Child): void => {
    const { tokens } = meter;
    if (stops) stop(child, child.ended);
    const used = `${owner.name} used ${count(tokens.total, 'input token')}, over the ceiling of ${ceiling.toLocaleString('en-US')}`;
    say({ text: `${used}${stops ? ', and is stopped' : ''}.` });
    alarm = onBreach ? raiseAlarm(context, onBreach, { owner, ceiling, tokens }) : Promise.resolve(undefined);
  };
  const ending = await supervise(launch, (output, child) => {
    output.pipe(process.stdout, { end: false });
    // With its reader gone, Claude should find its own output closed.
    process.stdout.on('error', () => output.destroy());
    readline.createInterface({ input: output }).on('line', (line) => {
      meter.read(line);
      if (!alarm && meter.tokens.total > ceiling) breach(child);
    });
  });
  const trouble = await alarm;
  if (trouble) say({ text: trouble });
  return alarm && stops ? STOPPED : ending;
}
