import fs from 'node:fs';
import { stat } from './files.js';
import { bindingOnNode20 } from './spawn.js';

/** Asks without touching process.stdout and its kin, which would leave a pipe non-blocking for the child. */
export function isTerminal(fd: 0 | 1 | 2): boolean {
  // Loading node:tty takes two milliseconds, so pipes, files and /dev/null are ruled out first.
  const stats = fs.fstatSync(fd);
  const mayBe = stats.isCharacterDevice() && stats.rdev !== stat('/dev/null')?.rdev;
  return (
    mayBe &&
    (
      bindingOnNode20<{ isTTY: (fd: number) => boolean }>('tty_wrap')?.isTTY ??
      process.getBuiltinModule('node:tty').isatty
    )(fd)
  );
}

/** Whether a Ctrl-C can reach this process's group, wherever its streams lead. */
export function hasControllingTerminal(): boolean {
  try {
    fs.closeSync(fs.openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return process.platform === 'win32';
  }
}
