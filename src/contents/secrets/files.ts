// Secrets in files.
import path from 'node:path';
import { mentionsSignIn } from '../../claude/login.js';
import { decode } from '../../system/files.js';
import { tryParse } from '../../system/json.js';
import { fingerprint } from '../../system/text.js';
import type { TextKind } from './rules.js';
import { findSecrets, MASK, maskSecrets } from './text.js';
import { isPlaceholder } from './words.js';

const SECRET_FILE =
  /^(\.env([._-].*|rc)?|.*\.env|[._]netrc|\.(npm|pypi)rc|\.pgpass|\.git-credentials|\.?htpasswd|id_(rsa|ecdsa|ed25519)|.*\.(key|p12|pfx|jks|keystore|kdbx|token|secret|tfstate)|\.?(.*[_-])?(api[_-]?key|credentials?|secrets?|token|password|cookies?)(\.txt)?|\.?(credentials?|secrets?|client_secret.*|cookies?)\.(json|ya?ml|toml|txt|sqlite).*)$/i;

/** Its name says that it holds secrets. */
export function isSecretFile(entry: string): boolean {
  const name = path.posix.basename(entry);
  return SECRET_FILE.test(name) && !/\.(example|sample|template)$/i.test(name);
}

/** What a program wrote down as it ran, and nobody has read. */
export function isLog(entry: string): boolean {
  return /(^|\/)\.?logs?\/(?!.*\.(md|sh|py|[cm]?[jt]s)$)|\.(log(\.\d+)?|db|sqlite3?|db-(wal|shm)|har)$|(^|\/)(nohup\.out|\.\w+_history)$/i.test(
    entry,
  );
}

/** A browser's saved cookies, or the tokens that a sign-in stored. */
export function isStoredSession(text: string): boolean {
  if (/^# (Netscape )?HTTP Cookie File/.test(text)) return true;
  if (!/^\s*[{[]/.test(text)) return false;
  const [, token] = /"(?:access|refresh|id)_?[tT]oken"\s*:\s*"([^"]+)"/.exec(text) ?? [];
  const hasCookie = /"value"\s*:\s*"[^"]{8}/.test(text) && /"domain"\s*:/.test(text);
  return (
    (mentionsSignIn(text) || hasCookie || (token !== undefined && !isPlaceholder(token))) &&
    tryParse(text) !== undefined
  );
}

export interface FoundSecret {
  line: number;
  secret: string;
  /** Its surroundings, masked. */
  preview: string;
}

/** `known` are secrets from elsewhere in the profile, which count here however they look. */
export function secretsInText(text: string, kind: TextKind, known: string[] = []): FoundSecret[] {
  const spans = findSecrets(text, kind, known);
  if (spans.length === 0) return [];
  const lines = maskSecrets(text, kind, spans).split('\n');
  let [line, counted] = [1, 0];
  return spans.map(({ start, end }) => {
    line += text.slice(counted, start).split('\n').length - 1;
    counted = start;
    const masked = lines[line - 1]!.trim();
    const at = masked.indexOf(MASK);
    return { line, secret: text.slice(start, end), preview: masked.slice(Math.max(0, at - 50), at + 20) };
  });
}

export function secretsInFile(entry: string, bytes: Buffer, known: string[] = []): FoundSecret[] {
  if (/\.(zip|tar|tgz|gz|bz2|xz|7z)$/i.test(entry))
    return [{ line: 1, secret: fingerprint(bytes), preview: 'an archive, which ccp does not look into' }];
  const text = decode(bytes);
  if (!text.includes('\0')) return secretsInText(text, 'document', known);
  // In a binary file, only the runs of plain text. UTF-16 without a byte order mark becomes such a run too.
  const plain = text.replaceAll('\0', '').match(/[\t-\r -~]{24,}/g) ?? [];
  return /\.(png|jpe?g|gif|webp|ico|pdf|woff2?|[ot]tf|mp[34]|wav)$/i.test(entry)
    ? []
    : secretsInText(plain.join('\n'), 'document', known);
}
