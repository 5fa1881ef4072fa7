import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Properties } from '../broker/options';
import { freePort } from '../free-port';
import type { Program } from '../jvm/program';
import { Sandbox } from '../jvm/sandbox';
import { waitFor } from '../wait-for';

export const REALM = 'TIDELINE.TEST';
const BROKER_PRINCIPAL = 'kafka/127.0.0.1';
const run = promisify(execFile);

/** MIT's KDC on loopback. Its config turns every DNS lookup off, and the machine's own is never read. */
export class LabKdc {
  readonly #sandbox = new Sandbox();
  readonly config = this.#path('krb5.conf');
  readonly #variables = {
    KRB5_CONFIG: this.config,
    KRB5_KDC_PROFILE: this.config,
    KRB5CCNAME: this.#path('unused-cache'),
    PATH: `${process.env.PATH}:/usr/sbin`,
  };
  #server: Program | null = null;

  static async start(): Promise<LabKdc> {
    const kdc = new LabKdc();
    writeFileSync(kdc.config, kdc.#configText(await freePort()));
    await kdc.run('kdb5_util', 'create', '-s', '-P', randomUUID());
    const [keytab] = await Promise.all([kdc.addPrincipal('first'), buildKerberosPackage()]);
    const variables = Object.entries(kdc.#variables).map(([name, value]) => `${name}=${value}`);
    kdc.#server = kdc.#sandbox.start('env', [...variables, 'krb5kdc', '-n']);
    await waitFor('the KDC', () => kdc.run('kinit', '-k', '-t', keytab, 'first').then(() => true));
    return kdc;
  }

  /** Runs one of MIT's programs on this realm, and gives what it printed. */
  async run(program: string, ...args: string[]): Promise<string> {
    return (await run(program, args, { env: { ...process.env, ...this.#variables } })).stdout;
  }

  /** Gives its keytab. `options` are those of `addprinc`. */
  async addPrincipal(name: string, ...options: string[]): Promise<string> {
    await this.run('kadmin.local', 'addprinc', '-randkey', ...options, name);
    return this.newKeytab(name);
  }

  /** The principal gets new keys, so its earlier keytabs stop working. */
  async newKeytab(name: string): Promise<string> {
    const keytab = this.#path(`${randomUUID()}.keytab`);
    await this.run('kadmin.local', 'ktadd', '-k', keytab, name);
    return keytab;
  }

  /** What makes a broker's listener of this name take Kerberos. */
  async brokerSettings(listener: string): Promise<{ properties: Properties; jvmOptions: string[] }> {
    const login = `useKeyTab=true storeKey=true isInitiator=false keyTab="${await this.addPrincipal(BROKER_PRINCIPAL)}" principal="${BROKER_PRINCIPAL}@${REALM}"`;
    const prefix = `listener.name.${listener.toLowerCase()}`;
    return {
      properties: {
        'sasl.kerberos.service.name': 'kafka',
        [`${prefix}.sasl.enabled.mechanisms`]: 'GSSAPI',
        [`${prefix}.gssapi.sasl.jaas.config`]: `com.sun.security.auth.module.Krb5LoginModule required ${login};`,
      },
      jvmOptions: [`-Djava.security.krb5.conf=${this.config}`],
    };
  }

  signal(signal: 'SIGSTOP' | 'SIGCONT'): void {
    this.#server?.signal(signal);
  }

  stop(): Promise<void> {
    return this.#sandbox.close();
  }

  #path(name: string): string {
    return join(this.#sandbox.directory, name);
  }

  #configText(port: number): string {
    return `[libdefaults]
  default_realm = ${REALM}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_uri_lookup = false
  dns_canonicalize_hostname = false
  rdns = false
  udp_preference_limit = 1
[realms]
  ${REALM} = {
    kdc = 127.0.0.1:${port}
    kdc_listen = ""
    kdc_tcp_listen = 127.0.0.1:${port}
    database_name = ${this.#path('principals')}
    key_stash_file = ${this.#path('stash')}
    max_renewable_life = 1d
  }
[logging]
  default = STDERR
`;
  }
}

/** Not by the package's own script, which first tries a download. With Node's own headers there is none. */
async function buildKerberosPackage(): Promise<void> {
  const folder = dirname(createRequire(import.meta.url).resolve('kerberos/package.json'));
  if (existsSync(join(folder, 'build/Release/kerberos.node'))) return;
  const build = ['node-gyp', 'rebuild', `--nodedir=${join(process.execPath, '../..')}`];
  await run('npm', ['explore', 'kerberos', '--', ...build], { cwd: join(folder, '../..') });
}
