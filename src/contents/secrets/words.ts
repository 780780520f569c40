// What a name or a single word says about itself.

/** `DB_PASSWORD`, `apiKey` and `X-Api-Key` as lower-case words. */
function partsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

const PASSWORD_PART = /^(\w*passw(or)?ds?|passphrase|passcode|mnemonic|pass|pwd|pw)$/;
const KEY_PART =
  /^(\w*(token|secret|credential|apikey|authkey)s?|keys?|auth|authorization|bearer|cookies?|pat|dsn|sig|signature|jwt|sid|sessionid)$/;
/** As the last word, these say that the value is about a secret rather than one. */
const ABOUT =
  /^(path|files?|dir|helper|name|type|url|uri|endpoint|ttl|ms|id|ids|count|limit|budget|length|size|mode|method|address|prefix|header|field|env|var|pattern|regex|re|policy|hash|sock|provider|command|cmd|enabled|required)$/;
const NOT_SECRET =
  /^(max|min|public|pub|publishable|idempotency|cache|file|primary|foreign|sort|partition|hot|project|issue|gpg|signing|input|output|total|design|socket)$/;

/** A password may be any word. A key is generated, and so looks it. */
export function kindOfName(name: string): 'password' | 'key' | undefined {
  const parts = partsOf(name);
  if (ABOUT.test(parts.at(-1) ?? '')) return undefined;
  if (parts.some((part) => PASSWORD_PART.test(part))) return 'password';
  const isExcused =
    parts.some((part) => NOT_SECRET.test(part)) && !parts.some((part) => /secret|^api|private/.test(part));
  return parts.some((part) => KEY_PART.test(part)) && !isExcused ? 'key' : undefined;
}

export function isSecretName(name: string): boolean {
  return kindOfName(name) !== undefined;
}

/** How often a word changes between digits, lower case and upper case. Words and camelCase do so seldom. */
function switches(word: string): number {
  return (word.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0) + (word.match(/[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0);
}

/** Generated rather than written. */
export function looksRandom(word: string, shortest = 20): boolean {
  return word.length >= shortest && switches(word) >= Math.min(4, word.length / 6) && !isWordy(word);
}

/** Made of words, short numbers and version-like bits, as names, addresses and model ids are. */
export function isWordy(text: string): boolean {
  const isWord = (part: string): boolean =>
    /^(\d{1,8}|[A-Z]{1,16}|[a-z]{0,20}([A-Z]{1,4}[a-z]{2,20})*[A-Z]{0,4}|[a-z\d]{1,4}|[a-z]{1,4}\d{1,3})$/.test(part);
  return text.split(/[^A-Za-z\d!#%^&]+/).every(isWord);
}

const NUMBERED =
  /^([a-z]*(8|16|32|64|128|256|384|512|509|8601)|v\d\d?|(o?auth|argon|ec|s|pbkdf|http|socks|web|python|sqlite|md|sha|h|ipv)\d(id)?|[a-z]\d\d?[a-z]|(log|neo)4j|1password|2fa)$/i;

/** A name from programming, whose numbers are sizes, versions or the like. */
export function isTermOfArt(word: string): boolean {
  const parts = word.split(/[_./-]|(?<=[a-z\d])(?=[A-Z][a-z]|V\d)/).filter((part) => /[^a-z]/i.test(part));
  return parts.length > 0 && (NUMBERED.test(word) || parts.every((part) => NUMBERED.test(part)));
}

/** It stands for a value that comes from elsewhere: a variable, a wildcard or a blank to fill in. */
export function isReference(value: string): boolean {
  return /^([$%]\W?[A-Za-z_(]|\$\d|\$\{|\$$|[<{[(*.…]|op:\/\/|env:)|\.\.\.|…|\*\*\*/.test(value);
}

/** What documentation writes where a secret would go. */
export function isPlaceholder(value: string): boolean {
  return (
    isReference(value) ||
    /^test[_-]|xxxx|(.)\1{5}|example|sample|placeholder|redacted|change.?(me|it)|dummy|fake|your[_-]|[_-]here\b|12345678|abcdefg|abc123|deadbeef/i.test(
      value,
    ) ||
    /^(my|a|the|test|testing|dev|super|new|old|wrong|secure|strong|user|admin|root|db|api|[_-])*(pass(w(or)?d)?|pwd|secret|token|key|test|user|admin|root|postgres|plaintext)(1|123|[!_-])*$/i.test(
      value,
    )
  );
}
