// When Claude Code changes, one folder should have to.
import fs from 'node:fs';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { classOfKey } from '../../src/claude/settings-keys.ts';
import { classOfVariable } from '../../src/claude/variable-classes.ts';
import { repo } from '../support/tools.js';

const STATE_KEYS = `mcpServers oauthAccount primaryApiKey claudeAiOauth pluginSecrets mcpOAuth hasTrustDialogAccepted
  hasCompletedOnboarding installPath installLocation headersHelper defaultMode additionalDirectories permissions`.split(
  /\s+/,
);

/** A profile is the first, so ccp's own messages and JSON name it. The second is how help writes the value of --bedrock. */
const OURS_TOO = ['CLAUDE_CONFIG_DIR', 'AWS_PROFILE'];

function isClaudes(word) {
  if (/^[A-Z]+_[A-Z_]+$/.test(word))
    return !OURS_TOO.includes(word) && /^(ANTHROPIC|CLAUDE|AWS|MCP)_/.test(word) && Boolean(classOfVariable(word));
  return STATE_KEYS.includes(word) || (/[A-Z]/.test(word) && Boolean(classOfKey(word)));
}

/** In names, patterns and strings. Comments and sentences may say what they like, but for the names of variables. */
function claudesWords(code) {
  const found = [];
  const visit = (node) => {
    const isSentence = /^[^/].*\w \w/.test(node.text ?? '');
    if (ts.isIdentifier(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node))
      found.push(...(node.text.match(isSentence ? /\b[A-Z_]+\b/g : /\w+/g) ?? []).filter(isClaudes));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('a.ts', code, ts.ScriptTarget.Latest));
  return found;
}

test("Claude's keys and variables stand only in src/claude", () => {
  expect(claudesWords('a.apiKeyHelper ?? env["ANTHROPIC_API_KEY"] ?? /mcpServers/ // statusLine')).toHaveLength(3);
  const files = fs.readdirSync(`${repo}/src`, { recursive: true }).filter((file) => /^(?!claude\/).*\.ts$/.test(file));
  expect(
    files.flatMap((file) =>
      claudesWords(fs.readFileSync(`${repo}/src/${file}`, 'utf8')).map((word) => `${file}: ${word}`),
    ),
  ).toEqual([]);
});
