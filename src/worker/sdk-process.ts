// Starts Claude for the Agent SDK, once its final arguments have passed a launch's checks. The SDK wants a process at once.
import type { ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import type { PassThrough } from 'node:stream';
import { cleanUp } from '../launch/hand-over.js';
import type { Launch } from '../launch/prepare.js';
import { stop, tethered } from '../system/orphans.js';
import { spawnLine } from '../system/programs.js';

const LONGEST_COMPLAINT = 4000;

/** Streams are loaded only once a worker starts. */
const pipe = (): PassThrough => new (process.getBuiltinModule('node:stream').PassThrough)();

export class SdkProcess extends EventEmitter {
  readonly stdin = pipe();
  readonly stdout = pipe();
  killed = false;
  exitCode: number | null = null;
  signalCode: NodeJS.Signals | null = null;
  /** Never rejects. */
  readonly ended: Promise<void>;
  private child?: ChildProcess;

  constructor(prepared: Promise<Launch>, cwd: string, signal?: AbortSignal, onStderr?: (text: string) => void) {
    super();
    const end = (): void => stop(this, this.ended);
    signal?.addEventListener('abort', end);
    this.ended = prepared
      .then((launch) => this.run(launch, cwd, onStderr).finally(() => cleanUp(launch)))
      .catch((error: Error & { hint?: string }) => {
        this.exitCode ??= 125;
        // The SDK words some system errors as a missing binary, and shows no hint.
        const plain = new Error([error.message, error.hint].filter(Boolean).join('\n'), { cause: error });
        if (this.listenerCount('error') > 0) this.emit('error', plain);
      })
      .finally(() => {
        signal?.removeEventListener('abort', end);
        this.stdin.resume();
        this.stdout.end();
        this.emit('exit', this.exitCode, this.signalCode);
      });
  }

  kill(signal: NodeJS.Signals): boolean {
    this.killed = true;
    return this.child?.kill(signal) ?? true;
  }

  private async run({ program, args, env }: Launch, cwd: string, onStderr?: (text: string) => void): Promise<void> {
    if (this.killed) return void (this.signalCode = 'SIGTERM');
    const {
      file,
      args: words,
      windowsVerbatimArguments,
    } = spawnLine(program, args, { env, platform: process.platform });
    const { spawn } = process.getBuiltinModule('node:child_process');
    const child = tethered(
      () => spawn(file, words, { cwd, env, windowsVerbatimArguments, windowsHide: true }),
      (started) => once(started, 'exit'),
    );
    this.child = child;
    let [complaint, hasSpoken] = ['', false];
    this.stdin.pipe(child.stdin).on('error', () => {});
    child.stdout.once('data', () => (hasSpoken = true)).pipe(this.stdout, { end: false });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      complaint = (complaint + text).slice(-LONGEST_COMPLAINT);
      onStderr?.(text);
    });
    // A server that Claude started may hold this pipe open.
    child.once('exit', () => setTimeout(() => child.stderr.destroy(), 500).unref());
    [this.exitCode, this.signalCode] = (await once(child, 'close')) as [number | null, NodeJS.Signals | null];
    if (this.exitCode && !hasSpoken && complaint.trim()) throw new Error(complaint.trim());
  }
}
