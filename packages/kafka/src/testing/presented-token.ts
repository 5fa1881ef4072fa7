import type { Mechanism } from 'kafkajs';
import type { Connection } from '../credentials';

/** The token that a connection would show a broker, for services whose tokens no Apache Kafka can check. */
export async function presentedToken({ sasl }: Connection): Promise<string> {
  let sent = '';
  const saslAuthenticate = async ({ request }: { request: { encode(): Buffer } }): Promise<void> => {
    sent = request.encode().toString();
  };
  await (sasl as Mechanism).authenticationProvider({ saslAuthenticate } as never).authenticate();
  return /auth=Bearer ([\w.-]+)/.exec(sent)?.[1] ?? '';
}
