import type { AuthenticationProviderArgs, Mechanism } from 'kafkajs';

const LENGTH_BYTES = 4;

/** Sends one message of a sign-in, and gives the broker's answer. */
export type Exchange = (message: Buffer) => Promise<Buffer>;

/** A SASL mechanism of our own, in the form that KafkaJS takes. */
export function customMechanism(
  mechanism: string,
  signIn: (exchange: Exchange, host: string) => Promise<void>,
): Mechanism {
  const authenticate = ({ saslAuthenticate, host }: AuthenticationProviderArgs): Promise<void> =>
    signIn(async (message) => {
      const answer = await saslAuthenticate({
        request: { encode: () => withLength(message) },
        response: { decode: (bytes) => bytes, parse: (bytes) => bytes.subarray(LENGTH_BYTES) },
      });
      return answer ?? Buffer.alloc(0);
    }, host);
  return {
    mechanism,
    authenticationProvider: (connection) => ({ authenticate: () => authenticate(connection) }),
  };
}

function withLength(bytes: Buffer): Buffer {
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}
