// A launch with masks. `exec` and the Agent SDK's workers both get theirs here.
import { TOOL_SEARCH, toolSearchRemover } from '../claude/masks.js';
import type { Invocation } from '../launch/invocation.js';
import type { Note } from '../launch/notes.js';
import { prepareLaunch, type Launch, type LaunchOptions } from '../launch/prepare.js';
import type { Selection } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { count } from '../system/text.js';
import { takeInventory } from './inventory.js';
import { applyMasks, hasMasks, type Masked, type Masks } from './masks.js';

export interface MaskedOptions extends LaunchOptions {
  masks: Masks;
  /** How the caller would write the masks that leave servers out. */
  leanHint?: string;
}

function toolSearchNotes(
  remover: string,
  { servers, hasConnectors }: Masked,
  hint = 'ccp exec --no-mcp or --lean',
): Note[] {
  const sources = [
    ...(servers.length > 0 ? [count(servers.length, 'MCP server')] : []),
    ...(hasConnectors ? ["the account's claude.ai connectors"] : []),
  ];
  if (sources.length === 0) return [];
  const cure = remover === '--tools' ? `add ${TOOL_SEARCH} to --tools` : `allow ${TOOL_SEARCH}`;
  const effect = `every tool of ${sources.join(' and of ')} goes into every request`;
  return [{ text: `${remover} leaves out ${TOOL_SEARCH}, so ${effect}: ${cure}, or use ${hint}.` }];
}

export async function prepareMasked(
  context: Context,
  selection: Selection,
  invocation: Invocation,
  { masks, leanHint, ...options }: MaskedOptions,
): Promise<Launch> {
  const { claude } = invocation;
  const remover = claude?.isConversation && toolSearchRemover(claude);
  const masked =
    claude && (hasMasks(masks) || remover)
      ? applyMasks(masks, takeInventory(context, selection.profile, invocation), claude)
      : undefined;
  const launch = await prepareLaunch(context, selection, invocation, { ...options, additions: masked?.additions });
  const isMended = remover === '--tools' && masks.lean;
  return {
    ...launch,
    notes: [...(remover && !isMended ? toolSearchNotes(remover, masked!, leanHint) : []), ...launch.notes],
  };
}
