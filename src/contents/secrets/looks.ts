// Secrets that no rule knows the place of, found by how they look: anywhere in a command, or near a word such as "password".
import type { Span } from './text.js';
import type { TextKind } from './rules.js';
import { isPlaceholder, isTermOfArt, looksRandom } from './words.js';

const PASSWORD_CUE =
  'passw|passphrase|\\bpwd?\\b|\\blog[ -]?in\\b|\\bcreds?\\b|credential|securestring|identified by|密码|密碼|パスワード|비밀번호|пароль|contraseña|senha|mot de passe|kennwort|wachtwoord';
const KEY_CUE = 'api[ _-]?key|[_ ]key\\b|token|secret|otp\\b|密钥|令牌';
const CUE = new RegExp(`(?<password>${PASSWORD_CUE})|${KEY_CUE}`, 'gi');

/** `&` and `$` count only inside a word, where no shell would want them. */
const WORD = /[\w!#%*@+^](?:[\w!#%*@+^.-]|[&$](?=\w+["'`]))+=*/g;

/** What comes before a generated word that is no secret. */
const NAMED_OTHERWISE =
  /(\b(git|gh|mkdir|cd|docker (logs|exec|stop|rm|inspect))\b[^|;&]*|[\W_]id|Id|ID|hash|sha\d*|sum|digest|integrity|commit|rev|ref|etag|nonce|fingerprint|(cache|file|public|idempotency|with|signing|gpg)[ _-]?key|\bkey|[Ff]ileKey|-Key|image|mcp_)\W{0,6}$|sha\d+-\S*$/;

const IN_PATH = /(^|[\s"'`(=:])([~.$/]\S*|\S*\/\S*|)[/\\](?<!:\/\/)$|https?:\S*$/;

/** Words in mixed case with a number or a sign in them, as people make passwords up. */
function looksLikePassword(word: string, isCued = false): boolean {
  const isAddress = /\.[a-z]{1,5}$|^[a-z]+\.\w+\.|^[@#%*]|@(latest|v?\d+\.)|\d\.\d|%[\dA-F]{2}.*%|\*$/.test(word);
  const hasAll =
    /[a-z]{2}/.test(word) &&
    /\d/.test(word) &&
    (/[A-Z]/.test(word) || (isCued && /^([a-z]{3,}[-_!]){2}\d{2,}$/.test(word)));
  return word.length >= 8 && word.length <= 40 && hasAll && !isAddress && !isTermOfArt(word) && !isPlaceholder(word);
}

function looksLikeKey(word: string): boolean {
  const isId =
    /^(0x|sha\d|[a-z]+_(01|1[A-Z])|mcp__|AAAA|iVBORw)|^[\da-f]{8}-[\da-f]{4}-|@[\da-f]{40}$|\.[a-z]{1,5}$/.test(word);
  return (
    !isId &&
    word.length <= 200 &&
    word.split(/[@.]/).some((part) => looksRandom(part) && !/-[a-z]{5,}-/.test(part)) &&
    !isPlaceholder(word)
  );
}

function wordsIn(text: string, start: number, end: number, counts: (word: string) => boolean): Span[] {
  return [...text.slice(start, end + 200).matchAll(WORD)].flatMap(({ 0: found, index }) => {
    const [word, at] = [found.replace(/\.+$/, ''), start + index];
    if (word.length < 8 || at >= end || !/\d/.test(word)) return [];
    const before = /.*$/.exec(text.slice(Math.max(0, at - 60), at))![0];
    const isInPath = IN_PATH.test(before) || text[at + found.length] === '/';
    return !isInPath && !NAMED_OTHERWISE.test(before) && counts(word) ? [{ start: at, end: at + word.length }] : [];
  });
}

/** A cue reaches to the end of the next line that has words, or through the table whose heading it is in. */
function reachOf(text: string, from: number): number {
  const [reach = ''] =
    /^.{0,200}\|\r?\n\|[ :|-]+\r?(\n\|.{0,300}){1,50}|^.{0,120}((\s|```\w*){1,20}.{0,80})?/.exec(
      text.slice(from, from + 4000),
    ) ?? [];
  return from + reach.length;
}

export function looksLikeSecrets(text: string, kind: TextKind): Span[] {
  if (kind === 'live') return wordsIn(text, 0, text.length, (word) => looksLikePassword(word) || looksLikeKey(word));
  const covered = { password: 0, key: 0 };
  return [...text.matchAll(CUE)].flatMap(({ 0: cue, index, groups }) => {
    const [sort, from] = [groups!.password ? 'password' : 'key', index + cue.length] as const;
    if (from + 100 < covered[sort]) return [];
    covered[sort] = reachOf(text, from);
    // The rest of the cue's own word is a name.
    const start = from + /^[\w-]{0,60}/.exec(text.slice(from, from + 60))![0].length;
    return wordsIn(
      text,
      start,
      covered[sort],
      (word) => looksLikeKey(word) || (sort === 'password' && looksLikePassword(word, true)),
    );
  });
}
