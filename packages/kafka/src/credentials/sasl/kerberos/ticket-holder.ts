import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { formatDuration, SECOND, UserError } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { KerberosIdentity } from './identity';

const TIMEOUT_MS = 9 * SECOND;
const INSTALL = 'npm install --global --ignore-scripts kerberos@7';
const BUILD = 'npm explore --global kerberos -- node-gyp rebuild';

/**
 * Answers each challenge of a sign-in, as RFC 4752 has it: tokens until the context stands, then the choice of no
 * security layer. Steps take turns, since the first of them fills the cache. It is text so that it survives bundling.
 */
const PROGRAM = `
const clients = new Map();
async function answer({ signIn, target, principal, challenge }) {
  if (challenge === undefined) return void clients.delete(signIn);
  const kerberos = require(process.argv[1]);
  const options = { principal, mechOID: kerberos.GSS_MECH_OID_KRB5 };
  if (!clients.has(signIn)) clients.set(signIn, await kerberos.initializeClient(target, options));
  const client = clients.get(signIn);
  if (!client.contextComplete) return { token: (await client.step(challenge)) ?? '', isLast: false };
  return { token: await client.wrap(await client.unwrap(challenge)), isLast: true };
}
let turn = Promise.resolve();
process.on('message', (step) => {
  turn = turn
    .then(() => answer(step))
    .catch(({ message, code }) => ({ error: message, code }))
    .then((reply) => reply && process.send({ signIn: step.signIn, ...reply }));
});
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));`;

type Reply = { token: string; isLast: boolean } | { error: string; code?: string };

/** The path of the `kerberos` package, which is native and so not part of Tideline's own. */
export function findKerberos(): string {
  try {
    return createRequire(import.meta.url).resolve('kerberos');
  } catch {
    throw new UserError(
      `Kerberos needs the npm package "kerberos", which is not installed; run "${INSTALL}", then "${BUILD}"`,
    );
  }
}

/**
 * A process that holds one identity's tickets. The system's library takes its keytab and cache from the environment,
 * so two identities cannot share a process; and a call that waits for a dead KDC ends only with its process.
 */
export class TicketHolder {
  private static readonly running = new Map<string, TicketHolder>();
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private readonly renewal: NodeJS.Timeout | undefined;
  private signIns = 0;
  private replies = 0;
  private ending: string | null = null;

  static of(identity: KerberosIdentity): TicketHolder {
    const key = JSON.stringify(identity);
    const known = TicketHolder.running.get(key);
    const holder = known?.ending === null ? known : new TicketHolder(identity);
    TicketHolder.running.set(key, holder);
    return holder;
  }

  private constructor(private readonly identity: KerberosIdentity) {
    const env = { ...process.env, ...identity.variables, NODE_OPTIONS: '' };
    this.child = spawn(process.execPath, ['--input-type=commonjs', '-e', PROGRAM, findKerberos()], {
      env,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
      .on('message', (reply: Reply & { signIn: number }) => {
        this.replies += 1;
        this.waiting.get(reply.signIn)?.(reply);
      })
      .on('error', ({ message }) => this.end(message))
      .on('exit', (code, signal) => this.end(`the Kerberos library ended its process (${signal ?? code})`));
    this.child.unref();
    this.child.channel?.unref();
    if (identity.renewEveryMs === 0) return;
    // It fails where something else keeps the cache fresh. A ticket that has run out shows at the next sign-in.
    const renew = (): unknown => execFile('kinit', ['-R'], { env, timeout: TIMEOUT_MS }, () => {});
    this.renewal = setInterval(renew, Math.max(identity.renewEveryMs, SECOND)).unref();
  }

  /** `exchange` sends the broker a token, and gives its challenge. */
  async signIn(host: string, exchange: (token: Buffer) => Promise<Buffer>): Promise<void> {
    const signIn = this.signIns++;
    const { service, principal } = this.identity;
    const target = `${service}@${host}`;
    try {
      for (let challenge = '', isLast = false; !isLast; ) {
        const reply = await this.ask({ signIn, target, principal, challenge });
        if ('error' in reply) throw new Error(explain(reply, this.identity));
        challenge = (await exchange(Buffer.from(reply.token, 'base64'))).toString('base64');
        isLast = reply.isLast;
      }
    } finally {
      this.waiting.delete(signIn);
      if (this.ending === null) this.child.send({ signIn });
    }
  }

  private async ask(step: { signIn: number } & Record<string, unknown>): Promise<Reply> {
    if (this.ending !== null) return { error: this.ending };
    const answered = new Promise<Reply>((resolve) => this.waiting.set(step.signIn, resolve));
    this.child.send(step);
    // Only silence counts, so that many brokers can wait their turn at a slow KDC.
    for (let heard = this.replies; !(await waitAtMost(TIMEOUT_MS, answered)); heard = this.replies) {
      if (heard === this.replies) this.end(`no KDC answered within ${formatDuration(TIMEOUT_MS)}`);
    }
    return answered;
  }

  private end(error: string): void {
    this.ending ??= error;
    clearInterval(this.renewal);
    this.child.kill('SIGKILL');
    for (const resolve of this.waiting.values()) resolve({ error: this.ending });
  }
}

function explain(
  { error, code }: { error: string; code?: string },
  { principal, variables }: KerberosIdentity,
): string {
  if (code === 'MODULE_NOT_FOUND' || code === 'ERR_DLOPEN_FAILED') {
    return `the npm package "kerberos" is not built for this machine; run "${BUILD}", without --global in a clone or a project`;
  }
  if (error.startsWith('Opening library')) return `${error}; install MIT's Kerberos library`;
  // What comes before the first colon is only the class of the error.
  const cause = error.replace(/^.*?: (?=.)/, '');
  const keytab = variables.KRB5_CLIENT_KTNAME?.replace('FILE:', '');
  const hasNoTicket = /No Kerberos credentials|Can't find client principal|Ticket expired/i.test(cause);
  if (!keytab) return hasNoTicket ? `${cause}; run kinit, or name a keytab` : cause;
  if (hasNoTicket) return `the keytab ${keytab} has no key for ${principal ?? 'any principal'}; see klist -k`;
  const isRefused = /Preauthentication failed|Password incorrect|integrity check failed/i.test(cause);
  return isRefused ? `${cause}; the keytab ${keytab} may be out of date` : cause;
}
