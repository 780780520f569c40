/** ccp's own arguments, and those after the first `--` if there is one. */
export function splitAtDashes(argv: string[]): [own: string[], passedOn: string[] | undefined] {
  const at = argv.indexOf('--');
  return at < 0 ? [argv, undefined] : [argv.slice(0, at), argv.slice(at + 1)];
}

export function asksForHelp(argv: string[]): boolean {
  return splitAtDashes(argv)[0].some((arg) => arg === '--help' || arg === '-h');
}

export function asksForJson(argv: string[]): boolean {
  return splitAtDashes(argv)[0].includes('--json');
}
