import { formatDuration, UserError } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { messageOf } from '../../../wire/wire-error';
import type { Token } from '../token-cache';
import { TOKEN_TIMEOUT_MS } from '../token-endpoint';

/** Gives a maker's library the time limit of any token request, and makes one line of its failure. */
export async function askLibrary(maker: string, asking: Promise<Token>): Promise<Token> {
  const token = await waitAtMost(TOKEN_TIMEOUT_MS, asking).catch((error: unknown) => {
    // Microsoft's library gives a line to each source of credentials that it tried.
    const line = messageOf(error instanceof Error ? error.message.replace(/\s+/g, ' ') : error);
    // It quotes a key that was given in place of its path.
    throw new UserError(`${maker} gave no token: ${line.replace(/-----BEGIN.*/, '(a key, not its path)')}`);
  });
  if (token) return token;
  throw new UserError(`${maker} gave no token within ${formatDuration(TOKEN_TIMEOUT_MS)}`);
}
