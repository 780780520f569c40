// Telling secrets from other text, by name and by look.

const SECRET_NAME =
  /token|secret|passw|passphrase|credential|authorization|cookie|bearer|(key|auth|pass|pwd|pat|dsn|sig)s?($|[_.-])/i;
const HARMLESS_NAME = /(path|file|dir|helper|ttl_ms|hotkey|keybindings?|max_\w*tokens|bypass|compat)$/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !HARMLESS_NAME.test(name);
}

/** A file whose name says that it holds secrets. */
export function isSecretFile(name: string): boolean {
  const secret =
    /^(\.env(\..*|rc)?|.*\.env|\.netrc|\.npmrc|\.pgpass|id_(rsa|ecdsa|ed25519)|.*\.(key|p12|pfx)|(credentials?|secrets?|token|client_secret.*)\.(json|ya?ml|toml|txt).*)$/i;
  return secret.test(name) && !/\.(example|sample|template)$/i.test(name);
}

/** Long, with letters and digits well mixed: generated rather than written. */
export function looksRandom(word: string): boolean {
  return word.length >= 20 && (word.match(/\d[a-z]|[a-z]\d/gi) ?? []).length >= 4;
}

const KEY_FORMATS = new RegExp(
  [
    '-----BEGIN [A-Z ]*PRIVATE KEY',
    '\\bsk-ant-[\\w-]{12,}',
    '\\bsk-(?=[\\w-]{0,40}\\d)[\\w-]{20,}',
    '\\b[sr]k_(live|test)_\\w{16,}',
    '\\b(gh[pousr]|github_pat|npm|hf|lin_api|ntn)_(?=\\w{0,40}\\d)\\w{20,}',
    '\\b(glpat|xox[abeprs])-[\\w-]{16,}',
    '\\b(AKIA|ASIA)[A-Z0-9]{16}\\b',
    '\\bAIza[\\w-]{30,}',
    '\\beyJ[\\w-]{10,2000}\\.eyJ[\\w-]{10,}',
    'hooks\\.slack\\.com/services/\\w+/\\w+/\\w{16,}',
    '://[^\\s/:@$]{1,100}:(?![$<{%*]|pass(word)?@)[^\\s/@]{4,200}@',
  ].join('|'),
  'g',
);
const ASSIGNMENT = /(?:token|secret|password|passwd|key|bearer)\w{0,20}["']?(?: ?[:=] ?| )["']?([\w+/=.-]{20,})/gi;
const PLACEHOLDER = /x{6}|example|your[_-]/i;

/** Whether text seems to hold a key: one of a well-known format, or a random word that is named as one. */
export function holdsKey(text: string): boolean {
  for (const [key] of text.matchAll(KEY_FORMATS)) if (!PLACEHOLDER.test(key)) return true;
  for (const [, value = ''] of text.matchAll(ASSIGNMENT)) if (looksRandom(value)) return true;
  return false;
}

/** Hides the user, password and query of each URL in a message. */
export function withoutUrlSecrets(text: string): string {
  return text.replace(/(:\/\/)[^\s/]+@/g, '$1').replace(/(:\/\/[^\s?'"]+)\?[^\s'"]+/g, '$1');
}

/** For text that has to be shown whole, such as a command under review. */
export function maskKeys(text: string): string {
  const masked = text.replace(KEY_FORMATS, (key) => (key.startsWith('://') ? '://***@' : '***'));
  return masked.replace(ASSIGNMENT, (all, value: string) => (looksRandom(value) ? all.replace(value, '***') : all));
}

/** A command line with a password of any length in it, as in `PGPASSWORD=x psql` or `curl -u me:x`. */
export function holdsPassword(command: string): boolean {
  const assigned = [...command.matchAll(/([\w-]{3,60})(?:=|: )["']?[^\s$*"']/g)].some(([, name]) =>
    isSecretName(name!),
  );
  return assigned || /\s(-u|--user) ["']?[^\s:]+:[^\s$*]/.test(command);
}
