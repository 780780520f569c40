import type { Synced } from '../sync/report.js';
import type { Context } from '../system/context.js';
import { reviewTemplate } from '../template/review.js';
import { loadTemplate, type Template } from '../template/template.js';
import { changeLines } from './changes.js';
import { table } from './layout.js';
import { inform, styled } from './output.js';
import { confirm } from './question.js';

/** Shows what a template from a folder would run and what it would replace or remove, and asks. */
export async function consentTo(template: Template, yes: boolean | undefined, planned: Synced[] = []): Promise<void> {
  if (template.isBuiltIn || yes) return;
  const rows = reviewTemplate(template).map(([kind, detail]) => ['', styled('yellow', kind), detail]);
  inform(
    rows.length > 0
      ? [`${template.name} brings:`, ...table(rows)]
      : [`${template.name} has nothing that runs code or allows anything.`],
  );
  for (const { profile, changes } of planned) {
    const losses = changes.filter(({ action }) => action !== 'add');
    if (losses.length > 0) inform([`In ${profile}, it would:`, ...changeLines(losses).map((line) => `  ${line}`)]);
  }
  await confirm('Apply this template?', false);
}

export async function approvedTemplate(context: Context, typed: string, yes: boolean | undefined): Promise<Template> {
  const template = await loadTemplate(context, typed);
  await consentTo(template, yes);
  return template;
}
