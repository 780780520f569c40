// Finds the secrets in a text. A missed one costs far more than a question, but a README is full of look-alikes.
import { escapeRegExp } from '../../system/text.js';
import { looksLikeSecrets } from './looks.js';
import { rule, RULES, type TextKind } from './rules.js';

export interface Span {
  start: number;
  end: number;
}

/** In order, and never overlapping. `known` secrets count however they look. */
export function findSecrets(text: string, kind: TextKind, known: string[] = []): Span[] {
  const present = known
    .filter((secret) => text.includes(secret))
    .map((secret) => rule(`(?<value>${escapeRegExp(secret)})`));
  const spans = [...RULES, ...present]
    .flatMap(({ pattern, holds }) =>
      [...text.matchAll(pattern)].flatMap(({ groups = {}, indices }) => {
        const [start, end] = indices!.groups!.value!;
        return (holds?.(groups.value!, groups, kind) ?? true) ? [{ start, end }] : [];
      }),
    )
    .concat(looksLikeSecrets(text, kind))
    .sort((a, b) => a.start - b.start);
  const apart: Span[] = [];
  for (const span of spans) {
    const last = apart.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else apart.push(span);
  }
  return apart;
}

export const MASK = '***';

export function replaceSpans(text: string, spans: Span[], replace: (secret: string) => string): string {
  const pieces = spans.map(
    ({ start, end }, at) => text.slice(spans[at - 1]?.end ?? 0, start) + replace(text.slice(start, end)),
  );
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** Lines keep their numbers. */
export function maskSecrets(text: string, kind: TextKind, spans = findSecrets(text, kind)): string {
  return replaceSpans(text, spans, (secret) => secret.replace(/.+/g, MASK));
}
