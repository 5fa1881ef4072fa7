import { LIMITS } from '@tideline/api';
import { formatBytes } from '@tideline/core';
import { z } from 'zod';
import { ApiError } from '../http/errors';
import type { Asker } from './ask';
import { checkScope } from './scope';
import { type Room, shorten } from './shorten';
import type { Scope, Tool } from './tool';

/** The first under which the reply fits is taken. */
const ROOMS: Room[] = [20, 10, 5, 2].map((items) => ({ items, characters: items * 200 }));

export function replySchema({ result }: Tool): z.ZodObject {
  return z.object({
    summary: z.string(),
    notChecked: z.array(z.string()).describe('What Tideline cannot see. The answer does not speak for it.'),
    cut: z.array(z.string()).describe('What was left out to keep the reply short; empty if it is whole'),
    result,
  });
}

export async function replyOf(tool: Tool, asker: Asker, input: Scope): Promise<Record<string, unknown>> {
  const notChecked = await checkScope(asker, input);
  // Also in the summary, which may be all that is passed on to a person.
  const caveat = notChecked.length > 0 ? ` Not everything was checked: ${notChecked[0]}` : '';
  const others = notChecked.length > 1 ? ` See notChecked for ${notChecked.length - 1} more.` : '';
  for (const room of ROOMS) {
    // A page is asked for anew and not cut, or its cursor would skip rows.
    const { summary, result } = await tool.answer(asker, input, room.items);
    const { kept, cut } = shorten(
      { summary: summary + caveat + others, notChecked, result: tool.result.parse(result) },
      room,
    );
    if ('nextCursor' in result && result.nextCursor !== null) {
      cut.unshift(`more rows follow these ${room.items}: ask again with result.nextCursor as cursor`);
    }
    const reply = { summary: kept.summary, notChecked: kept.notChecked, cut, result: kept.result };
    if (Buffer.byteLength(JSON.stringify(reply)) <= LIMITS.mcpReplyBytes) return reply;
  }
  throw new ApiError(
    'too-large',
    `the reply would be over ${formatBytes(LIMITS.mcpReplyBytes)}; use the API`,
  );
}
