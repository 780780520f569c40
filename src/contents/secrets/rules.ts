// The forms in which people write secrets down: known formats, and places in a command or in code.
import { isPlaceholder, isReference, isSecretName, isTermOfArt, isWordy, kindOfName, looksRandom } from './words.js';

/** `live` is a setting or a server, where a value is real. A `document` is a file, which may only be explaining. */
export type TextKind = 'live' | 'document';

type Groups = Record<string, string | undefined>;

interface Rule {
  /** The secret is the group named `value`. */
  pattern: RegExp;
  holds?: (value: string, groups: Groups, kind: TextKind) => boolean;
}

export const rule = (source: string, holds?: Rule['holds'], flags = ''): Rule => ({
  pattern: new RegExp(source, `gd${flags}`),
  holds,
});

/** One word of shell or code, so that hiding it can't hide a command. */
const WORD = String.raw`[^\s"'\x60;,|&<>(){}\\]`;

const KEY_FORMATS = [
  String.raw`sk-ant-[\w-]{12,}`,
  String.raw`sk-(?=[\w-]{0,40}\d)[\w-]{20,}`,
  String.raw`(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|npm|hf|lin_api|ntn|secret|gsk|sbp|shp[a-z]{2}|dop_v1|figd|sntry[su]|ph[xs]|r8)_(?=\w{0,40}\d)[\w-]{20,}`,
  String.raw`(?:gl(?:pat|rt|dt)|xox[a-z]|xapp|pypi|tvly|pplx|xai|ctx7sk|NRAK|PMAK)-(?=[\w-]{0,40}\d)[\w-]{16,}`,
  String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
  String.raw`(?:AIza|ya29\.|GOCSPX-|ATATT|AGE-SECRET-KEY-|dckr_pat_|hvs\.)[\w=-]{24,}`,
  String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`,
].join('|');

/** The payload of the token that every JWT tutorial shows. */
const SAMPLE_JWT = 'eyJzdWIiOiIxMjM0NTY3ODkw';

function isPassword(value: string, kind: TextKind): boolean {
  if (kind === 'live') return !isReference(value) && !/^(true|false|[01]|none|null)$/i.test(value);
  const isCodeOrPath = /^[A-Za-z_]\w*(\??\.[A-Za-z_]\w*|\[)|^[~./]|:\/\/|^[\d.%-]+[a-z]{0,2}$/.test(value);
  return value.length >= 6 && !isPlaceholder(value) && !isCodeOrPath;
}

function isKey(value: string, kind: TextKind): boolean {
  if (kind === 'live') return value.length >= 6 && isPassword(value, kind) && !/^[~./]/.test(value);
  return (
    !isPlaceholder(value) &&
    /^[\w+/=.:~%-]+$/.test(value) &&
    !/^0x[\da-f]{40}$|^(\/\/|sha\d)/i.test(value) &&
    looksRandom(value, 12) &&
    !isTermOfArt(value)
  );
}

/** `NAME = value` in any language. In a sentence or a table, any word may follow the name, so there it must look made up. */
function isNamedSecret(value: string, { name = '', gap = '', quote }: Groups, kind: TextKind): boolean {
  const named = kindOfName(name);
  const isAssigned = /[=:]/.test(gap);
  const strictness = isAssigned ? kind : 'document';
  if (!named || /^(Bearer|Basic|Token)$/i.test(value)) return false;
  if (/^keys?$/i.test(name)) return isKey(value, 'document') && !/^([a-z]+-){2}|^[\dA-F]{16,40}$/.test(value);
  if (named === 'key' && isKey(value, strictness)) return true;
  // People choose what they call a secret too.
  if ((named === 'key' && !/secret$/i.test(name)) || !isPassword(value, strictness) || (!quote && isTermOfArt(value)))
    return false;
  const isLiteral = /^[A-Z\d_]+$/.test(name) ? !/^[A-Z_]+$/.test(value) : /["']/.test(quote ?? '');
  const looksMadeUp = /\d/.test(value) && /[a-z]{3}/i.test(value) && !isWordy(value);
  return (
    looksMadeUp ||
    strictness === 'live' ||
    (named === 'password' && isAssigned && isLiteral && !/^pass\W*:/i.test(name + gap))
  );
}

const isAnyPassword: Rule['holds'] = (value, _groups, kind) => isPassword(value, kind);

/** Addresses where knowing the path is the permission. */
const CAPABILITY_URL =
  /hook|\/bot\d|trigger|notify|ntfy|\bping|\bpush|ingest|\/mcp|\/sse|\/v[23]\/|\/s\/|private|secret|token/i;

export const RULES: Rule[] = [
  rule(String.raw`(?<![\w-])(?<value>${KEY_FORMATS})`, (value) => !isPlaceholder(value) && !isWordy(value)),
  rule(
    String.raw`(?<![\w-])(?<value>eyJ[\w-]{10,2000}\.eyJ[\w-]{10,4000}\.[\w-]{10,})`,
    (value) => !value.includes(SAMPLE_JWT),
  ),
  rule(
    String.raw`PRIVATE KEY(?: BLOCK)?-----(?:\\n|\s|[\w-]+: .*\n){1,9}(?<value>[\w+/=]{40,}(?:(?:\\n|\s){1,9}[\w+/=]{4,})*)`,
  ),
  rule(String.raw`(?<!\d)\d{8,11}:(?<value>AA[\w-]{30,})`, (value) => !isPlaceholder(value)),
  rule(
    String.raw`://(?<user>[^\s/:@"'{]{0,100}):(?<value>[^\s/@"']{1,200})@(?<host>[\w.-]*)`,
    (value, { user, host = '' }, kind) =>
      isPassword(value, kind) &&
      (kind === 'live' ||
        (value !== user &&
          !/^[A-Z_]+$/.test(value) &&
          !(isWordy(value) && /^(localhost|127\.|host)|example/.test(host)))),
  ),
  rule(String.raw`[?&](?<name>[\w.-]{1,40})=(?<value>[^\s"'\x60&#;)\\]+)`, (value, { name = '' }, kind) =>
    /^(code|k|t|hash|s|app_?id)$/i.test(name) ? isKey(value, 'document') : isSecretName(name) && isKey(value, kind),
  ),
  rule(
    String.raw`(?<=[/:])(?<value>[\w=-]{16,200})(?<=(?<url>https?://[^\s"']{1,500}))(?=(?<rest>[^\s"']{0,40}))`,
    (value, { url = '', rest = '' }, kind) =>
      looksRandom(value, 16) &&
      !isPlaceholder(value) &&
      !/\/\/([\w.]*github\w*\.com|docs\.)/.test(url) &&
      (kind === 'live' || CAPABILITY_URL.test(url + rest)),
  ),
  rule(
    String.raw`\b(?:Bearer|Basic|[Tt]oken|Bot) (?<value>[\w+/=.~-]{4,})(?<=(?<header>[Aa]uthorization.{0,6} \w+ \S+)?)`,
    (value, { header }, kind) => isKey(value, header ? kind : 'document'),
  ),
  rule(
    String.raw`(?:\s(?:-u|--user|--proxy-user|-a|--auth)[ =]?["']?[\w@.+-]{0,100}:)(?<value>${WORD}+)`,
    (value, _groups, kind) => !/^\d+$/.test(value) && isPassword(value, kind),
  ),
  rule(
    String.raw`\b(?:(?:mysql|mariadb)\w*\b[^\n|;&]{0,200}? -p|(?:sshpass|mongo\w*|az login|(?:docker|podman) login)\b[^\n|;&]{0,200}? -p ?|redis-cli\b[^\n|;&]{0,200}? -a |sqlcmd\b[^\n|;&]{0,200}? -P ?)["']?(?<value>${WORD}+)`,
    isAnyPassword,
  ),
  rule(String.raw`\becho ["']?(?<value>${WORD}+)["']? ?\| ?(?:sudo -S|[^\n|]{0,100}--password-stdin)`, isAnyPassword),
  rule(
    String.raw`(?: -b| --cookie|[Cc]ookie["']?:) ["']?(?:[\w.-]+=[^\s;]*; ?)*?[\w.-]+=(?<value>${WORD}{12,})`,
    (value) => isKey(value, 'document'),
  ),
  rule(String.raw`\s--(?<name>[\w-]{2,40})[ =]["']?(?<value>(?!-)${WORD}+)`, (value, { name = '' }, kind) =>
    kindOfName(name) === 'password'
      ? isPassword(value, kind) && (kind === 'live' || !isWordy(value))
      : isSecretName(name) && isKey(value, kind),
  ),
  rule(String.raw`<(?<name>[\w.-]{2,40})>(?<value>[^\s<]{1,2000})</`, (value, { name }, kind) =>
    isNamedSecret(value, { name, gap: '=', quote: '"' }, kind),
  ),
  rule(
    String.raw`(?:[Aa]uth|[Ll]ogin|[Cc]redential)\w{0,9} ?=? ?[([][^\n,()]{1,100}, ?["'](?<value>[^\s"']+|(?:\w{4} ){3}\w{4})["'][)\]]`,
    (value, _groups, kind) => isPassword(value, kind) && !/^[A-Z_]+$|^[a-z]{1,9}$/.test(value),
  ),
  rule(
    String.raw`(?<=^|\n)[ -]{0,40}(?:\w+_)?password: (?<value>[\w-]{8,})\r?(?=\n|$)`,
    (value, _groups, kind) =>
      isPassword(value, kind) &&
      !/[Pp]ass|[Ss]ecret|[Hh]ash|^([A-Z][a-z]+)+$|^(required|optional|undefined)$/.test(value),
  ),
  rule(
    String.raw`pass(?:word|phrase)["']? ?= ?["'](?<value>[a-z\d]+(?: [a-z\d]+){2,9})["']`,
    (value) => !/\b(the|your|a|is|to|pass\w+)\b/i.test(value),
    'i',
  ),
  // The look-ahead lets a value be the next name, as in `KEY="${KEY:-default}"`.
  rule(
    String.raw`(?:pass|pw|secret|token|key|auth|cred|pat|dsn|sig|jwt|sid|cookie)(?<=(?<![\w.-])(?<start>[\w.-]{1,60}))(?<end>[\w.-]{0,40})(?=(?<gap>[\\"'\x60*\]]{0,3}(?:: \w+ = |[ \t]{0,30}(?::=|=>|:-|[=:|])[ \t*]{0,30}|(?<=["']), ?|\)? (?:\|\||\?\?|or|is) | ))(?<quote>\\?["'\x60]|)(?<value>${WORD}{1,2000})(?!${WORD}|\())`,
    (value, { start = '', end = '', ...groups }, kind) => isNamedSecret(value, { ...groups, name: start + end }, kind),
    'i',
  ),
  // With no name to go by: a long generated word that stands alone, is quoted or is assigned.
  rule(
    String.raw`(?<=^|["'\x60]|\w=)(?<value>[\w+/-]{28,200}={0,2})(?=$|["'\x60\s])(?<=(?<before>.{0,24})\k<value>)`,
    (value, { before = '' }) => {
      const isNamedOtherwise =
        /(id|hash|sha\d*|sum|digest|integrity|commit|rev|ref|etag|nonce|key|signature|[?&]\w+)["']?\s*[=:]\s*["']?$/i.test(
          before,
        );
      const isHex = /^[\da-f-]+$/i.test(value);
      const isGenerated = isHex
        ? (value.length === 32 ? /[(,=] ?["']$|\b[A-Z_]{2,}=$/ : /\b[A-Z_]{2,}=["']?$/).test(before)
        : /[a-z]/.test(value) &&
          /[A-Z]/.test(value) &&
          /\d/.test(value) &&
          !/^(sha\d+-|[a-z]+_01|AAAA|h1|iVBORw|R0lGOD)|\/.*\/.*\//.test(value);
      return isGenerated && !isNamedOtherwise && !isPlaceholder(value) && looksRandom(value) && !/[a-z]{9}/.test(value);
    },
  ),
  rule(
    String.raw`^\s*(?<value>\w[\w+/=.-]{15,500})\s*$`,
    (value, _groups, kind) => kind === 'document' && looksRandom(value, 16),
  ),
];
