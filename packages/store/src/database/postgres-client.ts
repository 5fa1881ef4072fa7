import pg from 'pg';
import type { PostgresParameters } from './postgres-url';

export interface ClientOptions extends pg.ClientConfig {
  demands: Pick<PostgresParameters, 'channel_binding' | 'require_auth'>;
}

function whyRefused({ demands }: ClientOptions, method: string, isBound: boolean): string | null {
  if (demands.channel_binding === 'require' && !isBound) return 'channel_binding=require';
  const listed = demands.require_auth?.split(',') ?? [];
  const isAllowed = listed.every((one) => one.startsWith('!'))
    ? !listed.includes(`!${method}`)
    : listed.includes(method);
  return isAllowed ? null : `require_auth=${demands.require_auth}`;
}

/** Holds the server to `channel_binding` and `require_auth`, before it gets the password. pg takes any method. */
export class PostgresClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    const options = config as ClientOptions;
    const { connection } = this;
    let proved = { method: 'none', isBound: false };
    const check = (method: string, isBound = false): void => {
      const demand = whyRefused(options, method, isBound);
      if (demand === null) return;
      connection.removeAllListeners('readyForQuery');
      connection.stream.destroy(new Error(`the server's way to sign in (${method}) does not meet ${demand}`));
    };
    for (const [message, method] of [
      ['authenticationCleartextPassword', 'password'],
      ['authenticationMD5Password', 'md5'],
    ] as const) {
      connection.once(message, () => {
        proved = { method, isBound: false };
        check(method);
      });
    }
    connection.once('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      const isBound = Boolean(options.ssl) && mechanisms.includes('SCRAM-SHA-256-PLUS');
      check('scram-sha-256', isBound);
      connection.once('authenticationSASLFinal', () => {
        proved = { method: 'scram-sha-256', isBound };
      });
    });
    connection.once('authenticationOk', () => check(proved.method, proved.isBound));
    // A broken connection also fails its next query, which is where it is reported.
    this.on('error', () => {});
  }
}
