// No handler runs on SIGKILL. So a small shell holds a pipe from this process, and ends its children when that closes.
import { spawnAside } from './spawn.js';

/** How long a program has to end by itself once it is asked to. */
export const GRACE_SECONDS = 3;

/** Each line is the whole list of process ids. */
const WATCHDOG = `while read -r line; do pids=$line; done
[ -n "$pids" ] || exit
kill $pids; waited=0
while [ -n "$pids" ] && [ $((waited += 1)) -le ${GRACE_SECONDS * 10} ]; do
  sleep 0.1; pids=$(for pid in $pids; do kill -0 $pid && echo $pid; done)
done
kill -KILL $pids`;

const living = new Set<number>();
let tell: ((text: string) => void) | undefined;

/** Starts a child that does not outlive this process. On Windows, Node sees to that itself. */
export function tethered<Child extends { pid?: number }>(
  start: () => Child,
  ended: (child: Child) => Promise<unknown>,
): Child {
  if (process.platform === 'win32') return start();
  tell ??= spawnAside(WATCHDOG);
  const child = start();
  const { pid } = child;
  if (!pid) return child;
  const update = (): void => tell!(`${[...living].join(' ')}\n`);
  const forget = (): void => void (living.delete(pid) && update());
  living.add(pid);
  update();
  ended(child).then(forget, forget);
  return child;
}

/** Asks a child to end, and then makes it. */
export function stop(child: { kill: (signal: NodeJS.Signals) => unknown }, ended: Promise<unknown>): void {
  child.kill('SIGTERM');
  const timer = setTimeout(() => child.kill('SIGKILL'), GRACE_SECONDS * 1000);
  ended.then(
    () => clearTimeout(timer),
    () => clearTimeout(timer),
  );
}
