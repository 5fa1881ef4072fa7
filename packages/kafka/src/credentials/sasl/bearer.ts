import type { Mechanism } from 'kafkajs';
import { customMechanism } from './exchange';
import type { Token } from './token-cache';

const SEPARATOR = '\x01';

/**
 * OAUTHBEARER, as in RFC 7628. A broker refuses a token with a challenge rather than an error, and KafkaJS's
 * own mechanism takes that for success.
 */
export function bearerMechanism(token: () => Promise<Token>, extensions: readonly string[] = []): Mechanism {
  return customMechanism('oauthbearer', async (exchange) => {
    const fields = ['n,,', `auth=Bearer ${(await token()).value}`, ...extensions, '', ''];
    const challenge = (await exchange(Buffer.from(fields.join(SEPARATOR)))).toString();
    if (!challenge) return;
    const status = /"status"\s*:\s*"(\w{1,40})"/.exec(challenge)?.[1] ?? 'no reason given';
    throw new Error(`the broker refused the token (${status})`);
  });
}
