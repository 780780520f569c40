import fs from 'node:fs';

/** Asks without touching process.stdout and its kin, which would leave a pipe non-blocking for the child. */
export function isTerminal(fd: 0 | 1 | 2): boolean {
  return fs.fstatSync(fd).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(fd);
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
