declare module 'cross-spawn/lib/util/escape.js' {
  export function batchCommand(file: string): string;
  export function batchArgument(argument: string): string;
}
