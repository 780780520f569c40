/** What went wrong, as `--json` prints it. */
export interface Problem {
  code: string;
  message: string;
  hint?: string;
}

/** An expected failure, shown without a stack trace. */
export type Failure = Error & Problem;

// A name rather than a class, so that it is recognised across ccp's separate bundles.
const FAILURE = 'CcpError';

/** `details` are further keys for programs. */
export function failure(code: string, message: string, hint?: string, details?: object): Failure {
  return Object.assign(new Error(message), { name: FAILURE, code, hint, details }, details);
}

export function usageFailure(message: string, hint?: string): Failure {
  return failure('usage', message, hint);
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

const SYSTEM_ERRORS: Record<string, [cause: string, hint?: string]> = {
  ENOSPC: ['The disk is full', 'Free some space and try again. To see what ccp can free: ccp gc --dry-run'],
  EDQUOT: ['The disk quota is used up', 'Free some space and try again.'],
  EROFS: ['The file system is read-only', 'Set CCP_HOME to a folder that can be written.'],
  EACCES: ['Permission denied', 'Check its owner and mode.'],
  EPERM: ['The operation is not permitted'],
  ENOENT: ['No such file or directory'],
  ENOTDIR: ['A file is where a directory should be'],
  EISDIR: ['A directory is where a file should be'],
  ELOOP: ['A link leads back to itself'],
};

export function isExpected(error: unknown): boolean {
  const { name, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return name === FAILURE || Boolean(syscall);
}

/** Describes an expected failure or one that the system reported. Anything else is a bug, and is thrown on. */
export function toProblem(error: unknown): Problem {
  const {
    name,
    code = '',
    message,
    hint,
    details,
    path,
    dest,
  } = error as Failure & Record<string, string> & { details?: object };
  if (name === FAILURE) return { code, message, hint, ...details };
  if (!isExpected(error)) throw error;
  const [cause, advice] = SYSTEM_ERRORS[code] ?? [message];
  const file = dest ?? path;
  return { code, message: file ? `${cause}: ${file}` : `${cause}.`, hint: advice };
}

/** For a look whose expected failures don't matter. A bug is still thrown. */
export function unlessFailing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    return void toProblem(error);
  }
}
