import { execFile } from 'node:child_process';
import { constants, randomUUID, verify, X509Certificate } from 'node:crypto';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TLSSocket } from 'node:tls';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { type ClusterSnapshot, type ClusterSource, defaultClusterSettings, UserError } from '@tideline/core';
import {
  issueCertificate,
  type KeyPair,
  LabKdc,
  MONITOR_ACLS,
  openssl,
  PLAIN_PASSWORD,
  REALM,
  SCRAM_PASSWORD,
  type SecuredKafka,
  startSecuredKafka,
  waitFor,
} from '@tideline/lab';
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openClusterSource } from '..';
import { confineClouds } from '../testing/cloud-sandbox';
import { listenOnLoopback } from '../testing/loopback';
import { openKeyStore } from './tls/key-store';

const SECURITY = 'org.apache.kafka.common.security';
const READ = { timeoutMs: 30_000, knownTopics: [], knownGroups: [] };

let lab: SecuredKafka;
let client: KeyPair;
let trust: string;
let kdc: LabKdc;

beforeAll(async () => {
  kdc = await LabKdc.start();
  const { properties, jvmOptions } = await kdc.brokerSettings('KERBEROS');
  lab = await startSecuredKafka({
    listeners: { KERBEROS: { protocol: 'SASL_SSL' } },
    properties,
    jvmOptions,
  });
  const { stage } = lab.kafka;
  await stage.createTopic('orders');
  await stage.produce('orders', { count: 10, timestamp: Date.now() - 1000 });
  await stage.commit('billing', 'orders', 4);
  for (const user of ['monitor', 'CN=monitor,O=Ops']) await stage.addAcls(user, MONITOR_ACLS);
  client = await issue('/O=Ops/CN=monitor');
  trust = `ssl.truststore.location=${lab.authority.certificate}`;
});
afterAll(async () => {
  // In this order no ticket cache outlasts the config that turns DNS off.
  await lab?.stop();
  await kdc?.stop();
});

function issue(subject: string, kind: 'ec' | 'rsa' = 'ec'): Promise<KeyPair> {
  return issueCertificate(lab.kafka.directory, subject, lab.authority, { kind });
}

/** Without an extension, so that only its content can tell what it is. */
function newPath(): string {
  return join(lab.kafka.directory, randomUUID());
}

function open(listener: string, lines: string[], brokers = lab.kafka.addresses(listener)): ClusterSource {
  const commandConfig = newPath();
  writeFileSync(commandConfig, lines.join('\n'));
  return openClusterSource({ ...defaultClusterSettings('default', brokers), commandConfig });
}

async function read(...args: Parameters<typeof open>): Promise<ClusterSnapshot> {
  const source = open(...args);
  return source.read(READ).finally(() => source.close());
}

/** Every user here has only Describe and DescribeConfigs, so this is the test of least privilege too. */
function expectEverything(snapshot: ClusterSnapshot): void {
  expect(snapshot).toMatchObject({
    error: null,
    problems: [],
    brokers: [{ retentionCheckIntervalMs: 1000 }],
    volumes: [{ totalBytes: expect.any(Number) }],
    groups: [{ id: 'billing', members: [], commits: [{ offset: 4n }] }],
  });
  expect(snapshot.topics.find(({ name }) => name === 'orders')).toMatchObject({
    config: { source: 'broker' },
    partitions: [{ start: 0n, end: 10n, replicas: [{ sizeBytes: expect.any(Number) }] }],
  });
}

function keytool(args: string): Promise<unknown> {
  return promisify(execFile)('keytool', ['-J-XX:TieredStopAtLevel=1', '-noprompt', ...args.split('|')]);
}

async function pkcs12(pair: KeyPair, ...options: string[]): Promise<string> {
  const path = newPath();
  const files = ['-inkey', pair.key, '-in', pair.certificate, '-out', path];
  await openssl('pkcs12', '-export', ...files, '-name', 'me', '-passout', 'pass:store-pass', ...options);
  return path;
}

async function javaKeyStore(pair: KeyPair): Promise<string> {
  const path = newPath();
  const from = `-srckeystore|${await pkcs12(pair)}|-srcstorepass|store-pass|-srcalias|me`;
  const to = `-destkeystore|${path}|-deststoretype|JKS|-deststorepass|store-pass|-destkeypass|key-pass`;
  await keytool(`-importkeystore|${from}|${to}`);
  return path;
}

function oneLine(file: string): string {
  return readFileSync(file, 'utf8').trim().replaceAll('\n', ' \\\n');
}

function mutualTls(...lines: string[]): Promise<ClusterSnapshot> {
  return read('MTLS', ['security.protocol=SSL', trust, ...lines]);
}

describe('TLS', () => {
  it.each(['JKS', 'PKCS12'])('trusts a %s store made by keytool', async (type) => {
    const path = newPath();
    await keytool(
      `-importcert|-file|${lab.authority.certificate}|-keystore|${path}|-storetype|${type}|-storepass|changeit`,
    );
    const lines = ['security.protocol=ssl', `ssl.truststore.location=${path}`, 'ssl.truststore.type=PEM'];
    expectEverything(await read('TLS', [...lines, 'ssl.truststore.password=changeit']));
    expect((await read('TLS', [...lines, 'ssl.truststore.password=other'])).error).toContain(
      'password is wrong',
    );
  });

  it('takes certificates inline, and Java’s names for versions and suites', async () => {
    const suite = 'ssl.cipher.suites=TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384';
    const inline = `ssl.truststore.certificates=${oneLine(lab.authority.certificate)}`;
    expectEverything(
      await read('TLS', ['security.protocol=SSL', 'ssl.enabled.protocols=TLSv1.2', suite, inline]),
    );
  });

  it.each(['issuingAuthority', 'server'] as const)(
    'trusts a store that holds only the %s',
    async (anchor) => {
      const store = lab[anchor].certificate;
      const lines = [
        'security.protocol=SASL_SSL',
        `ssl.ca.location=${store}`,
        ...oidc('monitor-secret', anchor),
      ];
      expectEverything(await read('AUTH', [...lines, `https.ca.location=${store}`]));
      lab.issuer.granted.length = 0;
    },
  );

  it('refuses a broker when the store holds another certificate of its authority', async () => {
    const lines = ['security.protocol=SSL', `ssl.ca.location=${client.certificate}`];
    expect((await read('TLS', lines)).error).toContain('not trusted');
  });

  it('refuses a broker that it does not trust', async () => {
    expect((await read('TLS', ['security.protocol=SSL'])).error).toContain('not trusted');
  });

  it('checks the host name unless the file turns that off', async () => {
    const byName = [`localhost:${lab.kafka.broker(1).ports.TLS}`];
    const lines = ['security.protocol=SSL', trust];
    expect((await read('TLS', lines, byName)).error).toContain('another host name');
    expectEverything(await read('TLS', [...lines, 'ssl.endpoint.identification.algorithm='], byName));
  });
});

describe('mutual TLS', () => {
  const storePassword = 'ssl.keystore.password=store-pass';

  it.each(['ec', 'rsa'] as const)('reads an %s key from JKS, with a password of its own', async (kind) => {
    const location = `ssl.keystore.location=${await javaKeyStore(await issue('/O=Ops/CN=monitor', kind))}`;
    expectEverything(await mutualTls(location, storePassword, 'ssl.key.password=key-pass'));
    expect((await mutualTls(location, storePassword)).error).toContain('ssl.key.password does not unlock');
  });

  it.each([
    ['ec', []],
    ['rsa', []],
    ['rsa', ['-legacy']],
  ] as const)('reads an %s key from PKCS12 %j', async (kind, options) => {
    const path = await pkcs12(await issue('/O=Ops/CN=monitor', kind), ...options);
    expectEverything(await mutualTls(`ssl.keystore.location=${path}`, storePassword));
  });

  it.each([[[]], [['-legacy']], [['-legacy', '-keypbe', 'aes-256-cbc']]])(
    'opens a PKCS12 store %j whose password is not ASCII',
    async (options) => {
      const location = `ssl.keystore.location=${await pkcs12(client, ...options, '-passout', 'pass:größe-鍵')}`;
      expectEverything(await mutualTls(location, 'ssl.keystore.password=größe-鍵'));
      expect((await mutualTls(location, 'ssl.keystore.password=grösse-鍵')).error).toContain(
        'password is wrong',
      );
    },
  );

  it('sends the intermediate authority of a store', async () => {
    const { directory } = lab.kafka;
    const middle = await issueCertificate(directory, '/CN=Middle', lab.authority, { authority: true });
    const leaf = await issueCertificate(directory, '/O=Ops/CN=monitor', middle, { kind: 'rsa' });
    const path = await pkcs12(leaf, '-certfile', middle.certificate);
    expectEverything(await mutualTls(`ssl.keystore.location=${path}`, storePassword));
  });

  it('reads PEM inline, as Java has it', async () => {
    const chain = `ssl.keystore.certificate.chain=${oneLine(client.certificate)}`;
    expectEverything(await mutualTls(`ssl.keystore.key=${oneLine(client.key)}`, chain));
  });

  it.each([[[]], [['-traditional']]])('reads an encrypted PEM key %j, as kcat has it', async (options) => {
    const key = newPath();
    await openssl(
      'pkey',
      '-in',
      client.key,
      '-out',
      key,
      '-aes256',
      '-passout',
      'pass:back\\slash',
      ...options,
    );
    const files = [
      `ssl.ca.location=${lab.authority.certificate}`,
      `ssl.certificate.location=${client.certificate}`,
    ];
    const lines = [
      'security.protocol=ssl',
      ...files,
      `ssl.key.location=${key}`,
      'ssl.key.password=back\\slash',
    ];
    expectEverything(await read('MTLS', lines));
  });

  it('names a missing certificate and a mismatched key', async () => {
    expect((await mutualTls()).error).toContain('client certificate');
    const files = [`ssl.key.location=${lab.authority.key}`, `ssl.certificate.location=${client.certificate}`];
    expect((await mutualTls(...files)).error).toContain('no certificate that matches');
  });

  it('opens a damaged store or refuses it clearly', async () => {
    const paths = [
      await javaKeyStore(client),
      await pkcs12(client, '-iter', '1'),
      client.key,
      client.certificate,
    ];
    const damage = fc.tuple(fc.constantFrom(...paths), fc.nat(), fc.nat(255), fc.boolean(), fc.boolean());
    const property = fc.asyncProperty(damage, async ([path, position, byte, cut, withPassword]) => {
      const whole = readFileSync(path);
      whole[position % whole.length] = byte;
      const bytes = cut ? whole.subarray(0, position % whole.length) : whole;
      const password = withPassword ? 'store-pass' : undefined;
      const source = { name: 'store', bytes, password, keyPassword: 'key-pass', wantKeys: true };
      await openKeyStore(source).catch((error) => expect(error).toBeInstanceOf(UserError));
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('SASL', () => {
  const signIn = (...lines: string[]): Promise<ClusterSnapshot> =>
    read('AUTH', ['security.protocol=SASL_SSL', `ssl.ca.location=${lab.authority.certificate}`, ...lines]);

  it('reads a PLAIN password as Kafka’s own tools do, from the same file', async () => {
    const password = JSON.stringify(PLAIN_PASSWORD).replaceAll('\\', '\\\\');
    const commandConfig = newPath();
    const lines = [
      'security.protocol=SASL_SSL',
      'sasl.mechanism=PLAIN',
      'ssl.truststore.type=PEM',
      trust,
      `sasl.jaas.config=${SECURITY}.plain.PlainLoginModule required \\`,
      "  username='monitor' \\",
      `  password=${password};`,
    ];
    writeFileSync(commandConfig, lines.join('\r\n'));
    const args = [
      '--bootstrap-server',
      lab.kafka.broker(1).address('AUTH'),
      '--command-config',
      commandConfig,
    ];
    const { stdout } = await promisify(execFile)(join(lab.kafka.directory, 'bin/kafka-topics'), [
      ...args,
      '--list',
    ]);
    expect(stdout).toContain('orders');
    expectEverything(await read('AUTH', [lines.join('\r\n')]));
  });

  it.each([
    ['PLAIN', PLAIN_PASSWORD],
    ['scram-sha-256', SCRAM_PASSWORD],
    ['SCRAM-SHA-512', SCRAM_PASSWORD],
  ])(
    'signs in with %s from a kcat file, and keeps a wrong password out of the error',
    async (mechanism, password) => {
      const lines = [`sasl.mechanisms=${mechanism}`, 'sasl.username=monitor'];
      expectEverything(await signIn(...lines, `sasl.password=${password}`));
      const { error } = await signIn(...lines, 'sasl.password=hunter2');
      expect(error).toMatch(/SASL .*authentication failed/i);
      expect(error).not.toContain('hunter2');
    },
  );

  it('signs in with OAUTHBEARER from Apache’s, Strimzi’s and librdkafka’s settings, and from a file', async () => {
    const { url } = lab.issuer;
    const jaas = `sasl.jaas.config=${SECURITY}.oauthbearer.OAuthBearerLoginModule required`;
    const store = `ssl.truststore.location="${lab.authority.certificate}"`;
    const tokenFile = newPath();
    writeFileSync(tokenFile, `${lab.issuer.tokenFor('monitor')}\n`);
    for (const lines of [
      [
        `sasl.login.callback.handler.class=${SECURITY}.oauthbearer.OAuthBearerLoginCallbackHandler`,
        `sasl.oauthbearer.token.endpoint.url=${url}`,
        `${jaas} clientId="monitor" clientSecret="monitor-secret" scope="java" extension_pool="a" ${store};`,
      ],
      [
        'sasl.login.callback.handler.class=io.strimzi.kafka.oauth.client.JaasClientOauthLoginCallbackHandler',
        `${jaas} oauth.token.endpoint.uri="${url}" oauth.client.id="monitor" oauth.client.secret="monitor-secret" oauth.scope="strimzi" oauth.${store};`,
      ],
      oidc('monitor-secret', 'kcat'),
      [`sasl.oauthbearer.token.endpoint.url=${pathToFileURL(tokenFile)}`],
    ]) {
      expectEverything(await signIn('sasl.mechanism=OAUTHBEARER', ...lines));
    }
    expect(lab.issuer.granted.map((form) => form.get('scope'))).toEqual(['java', 'strimzi', 'kcat']);
  });

  it('tells a secret that the issuer refuses from a token that the broker refuses', async () => {
    expect((await signIn(...oidc('wrong', 'any'))).error).toMatch(
      /token endpoint .* answered 401 \(invalid_client\)/,
    );
    const { audience } = lab.issuer;
    lab.issuer.audience = 'another service';
    const { error } = await signIn(...oidc('monitor-secret', 'elsewhere'));
    lab.issuer.audience = audience;
    expect(error).toContain('the broker refused the token (invalid_token)');
  });
});

describe('Entra, with a stand-in for its endpoints', () => {
  const SPRING = 'com.azure.spring.cloud.service.implementation.kafka.KafkaOAuth2AuthenticateCallbackHandler';
  const CONDUKTOR = 'io.conduktor.kafka.security.oauthbearer.azure.AzureManagedIdentityCallbackHandler';
  const KAFBAT = 'io.kafbat.ui.config.auth.azure.AzureEntraLoginCallbackHandler';
  const asked: URLSearchParams[] = [];
  const metadata = createServer((request, response) => {
    asked.push(new URLSearchParams(request.url?.split('?')[1]));
    const token = {
      access_token: lab.issuer.tokenFor('monitor'),
      expires_on: Math.floor(Date.now() / 1000) + 3600,
    };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(token));
  });
  let metadataUrl: string;

  beforeAll(async () => {
    const { address, close } = await listenOnLoopback(metadata);
    metadataUrl = `http://${address}`;
    return close;
  });
  beforeEach(() =>
    confineClouds({
      AZURE_AUTHORITY_HOST: new URL(lab.issuer.url).origin,
      AZURE_POD_IDENTITY_AUTHORITY_HOST: metadataUrl,
      // Leaves out the logins of developers' tools.
      AZURE_TOKEN_CREDENTIALS: 'prod',
    }),
  );

  const signIn = (...lines: string[]): Promise<ClusterSnapshot> =>
    read('AUTH', ['security.protocol=SASL_SSL', 'sasl.mechanism=OAUTHBEARER', trust, ...lines]);
  const handledBy = (handler: string, options = ''): Promise<ClusterSnapshot> =>
    signIn(
      `sasl.login.callback.handler.class=${handler}`,
      `sasl.jaas.config=${SECURITY}.oauthbearer.OAuthBearerLoginModule required ${options} ssl.truststore.location="${lab.authority.certificate}";`,
    );
  const lastGranted = (field: string): string => lab.issuer.granted.at(-1)?.get(field) ?? '';

  it('signs in with a secret, for the namespace, and keeps a wrong one out of the error', async () => {
    const options =
      'azure.profile.tenant-id=tenant azure.credential.client-id=monitor azure.credential.client-secret';
    expectEverything(await handledBy(SPRING, `${options}=monitor-secret`));
    expect(lastGranted('scope')).toBe('https://127.0.0.1/.default');
    const { error } = await handledBy(SPRING, `${options}=hunter2`);
    expect(error).toMatch(/Microsoft Entra gave no token: .*invalid_client/);
    expect(error).not.toContain('hunter2');
  });

  it('signs in with a certificate in PKCS12', async () => {
    const pair = await issue('/CN=application', 'rsa');
    const certificate = `certificate="${await pkcs12(pair)}" certificatePass=store-pass`;
    expectEverything(
      await handledBy(
        CONDUKTOR,
        `azureAuthType=clientcertificate tenantId=tenant clientId=monitor ${certificate} scope="api://kafka/.default"`,
      ),
    );
    const [header, claims, signature = ''] = lastGranted('client_assertion').split('.');
    const key = {
      key: new X509Certificate(readFileSync(pair.certificate)).publicKey,
      padding: constants.RSA_PKCS1_PSS_PADDING,
    };
    expect(
      verify('sha256', Buffer.from(`${header}.${claims}`), key, Buffer.from(signature, 'base64url')),
    ).toBe(true);
    expect(lastGranted('scope')).toBe('api://kafka/.default');
  });

  it.each([
    [KAFBAT, ''],
    [CONDUKTOR, 'azureAuthType=workload'],
  ])('signs in with the workload identity of a pod, through %s', async (handler, options) => {
    const file = newPath();
    writeFileSync(file, handler);
    vi.stubEnv('AZURE_TENANT_ID', 'tenant')
      .stubEnv('AZURE_CLIENT_ID', 'monitor')
      .stubEnv('AZURE_FEDERATED_TOKEN_FILE', file);
    expectEverything(await handledBy(handler, options));
    expect(lastGranted('client_assertion')).toBe(handler);
  });

  it('signs in with a secret from the environment', async () => {
    vi.stubEnv('AZURE_TENANT_ID', 'tenant')
      .stubEnv('AZURE_CLIENT_ID', 'monitor')
      .stubEnv('AZURE_CLIENT_SECRET', 'monitor-secret');
    expectEverything(await handledBy(CONDUKTOR, 'azureAuthType=environment'));
  });

  it('does not repeat a key that is given in place of its path', async () => {
    vi.stubEnv('AZURE_TENANT_ID', 'tenant')
      .stubEnv('AZURE_CLIENT_ID', 'monitor')
      .stubEnv('AZURE_CLIENT_CERTIFICATE_PATH', '-----BEGIN PRIVATE KEY-----\nhunter2');
    // A scope of its own, or the token of the test before would be used.
    const { error } = await handledBy(
      CONDUKTOR,
      'azureAuthType=environment scope="api://misplaced/.default"',
    );
    expect(error).toMatch(/'\(a key, not its path\)$/);
  });

  it('signs in with a managed identity, from a kcat file', async () => {
    const imds = ['sasl.oauthbearer.method=oidc', 'sasl.oauthbearer.metadata.authentication.type=azure_imds'];
    const query = 'api-version=2018-02-01&client_id=monitor&resource=api://';
    expectEverything(await signIn(...imds, `sasl.oauthbearer.config=query=${query}kafka`));
    expectEverything(
      await signIn(...imds, `sasl.oauthbearer.token.endpoint.url=${metadataUrl}/?${query}hubs`),
    );
    expect(asked.map((query) => [query.get('resource'), query.get('client_id')])).toEqual([
      ['api://kafka', 'monitor'],
      ['api://hubs', 'monitor'],
    ]);
  });
});

describe('Kerberos', () => {
  const JAAS = 'com.sun.security.auth.module.Krb5LoginModule required';
  let keytab: string;

  beforeAll(async () => {
    keytab = await kdc.addPrincipal('monitor');
    for (const user of ['brief', 'renewed']) await lab.kafka.stage.addAcls(user, MONITOR_ACLS);
  });
  beforeEach(
    () =>
      void vi.stubEnv('KRB5_CONFIG', kdc.config).stubEnv('KRB5CCNAME', newPath()).stubEnv('KAFKA_OPTS', ''),
  );
  afterEach(() => vi.unstubAllEnvs());

  const signIn = (...lines: string[]): Promise<ClusterSnapshot> =>
    read('KERBEROS', ['security.protocol=SASL_SSL', trust, ...lines]);
  const fromKeytab = (path: string, name: string): string =>
    `sasl.jaas.config=${JAAS} useKeyTab=true storeKey=true keyTab="${path}" principal="${name}@${REALM}";`;

  it('signs in from a keytab, as a Java file, a JAAS file and a kcat file name it', async () => {
    expectEverything(await signIn('sasl.kerberos.service.name=kafka', fromKeytab(keytab, 'monitor')));
    expectEverything(
      await signIn(
        'sasl.mechanisms=GSSAPI',
        `sasl.kerberos.keytab=${keytab}`,
        'sasl.kerberos.principal=monitor',
      ),
    );
    const file = newPath();
    writeFileSync(
      file,
      `// KafkaClient { old };\nClient { a.B required; };\r\nKafkaClient {\n  ${JAAS}\n  useKeyTab=true keyTab="${keytab}";\n};`,
    );
    vi.stubEnv('KAFKA_OPTS', `-Xmx1g -Djava.security.auth.login.config=${file}`);
    expectEverything(await signIn());
  });

  it('keeps the identities of two clusters apart', async () => {
    const stranger = await kdc.addPrincipal('stranger/host');
    const [own, other] = await Promise.all([
      signIn(fromKeytab(keytab, 'monitor')),
      signIn(fromKeytab(stranger, 'stranger/host')),
    ]);
    expectEverything(own);
    expect(other).toMatchObject({ error: null, topics: [] });
  });

  it('signs in from the ticket cache once there is a ticket in it', async () => {
    expect((await signIn('sasl.mechanisms=GSSAPI')).error).toMatch(/No Kerberos credentials.*run kinit/);
    await kdc.run('kinit', '-k', '-t', keytab, '-c', process.env.KRB5CCNAME!, 'monitor');
    expectEverything(await signIn('sasl.mechanisms=GSSAPI'));
    expectEverything(await signIn(`sasl.jaas.config=${JAAS} useTicketCache=true;`));
  });

  it('names an unknown service, a principal that the keytab lacks, and an outdated keytab', async () => {
    const otherService = await signIn('sasl.kerberos.service.name=hdfs', fromKeytab(keytab, 'monitor'));
    expect(otherService.error).toContain(`hdfs/127.0.0.1@${REALM} not found`);
    expect((await signIn(fromKeytab(keytab, 'nobody'))).error).toMatch(/keytab .* nobody@/);
    const outdated = await kdc.addPrincipal('rotated', '+requires_preauth');
    await kdc.newKeytab('rotated');
    expect((await signIn(fromKeytab(outdated, 'rotated'))).error).toMatch(/keytab.* out of date/);
  });

  it('goes on after its first tickets have expired, from a keytab that was replaced and from a cache', async () => {
    const life = ['-maxlife', '10 seconds', '-maxrenewlife', '1 hour'];
    const brief = await kdc.addPrincipal('brief', ...life);
    const renewed = await kdc.addPrincipal('renewed', ...life);
    const cache = newPath();
    await kdc.run('kinit', '-k', '-t', renewed, '-r', '1h', '-c', cache, 'renewed');
    const fromCache = [
      `sasl.jaas.config=${JAAS} useTicketCache=true ticketCache="${cache}";`,
      'sasl.kerberos.min.time.before.relogin=1000',
    ];
    const signInBoth = async (): Promise<void> => {
      for (const snapshot of await Promise.all([signIn(...fromCache), signIn(fromKeytab(brief, 'brief'))]))
        expectEverything(snapshot);
    };
    await signInBoth();
    const witness = newPath();
    await kdc.run('kinit', '-k', '-t', brief, '-c', witness, 'brief');
    copyFileSync(await kdc.newKeytab('brief'), brief);
    await waitFor('a later ticket to expire', () =>
      kdc.run('klist', '-s', witness).then(
        () => false,
        () => true,
      ),
    );
    await signInBoth();
  });

  it('signs in with the tickets that it holds while the KDC hangs', async () => {
    expectEverything(await signIn(fromKeytab(keytab, 'monitor')));
    kdc.signal('SIGSTOP');
    onTestFinished(() => kdc.signal('SIGCONT'));
    expectEverything(await signIn(fromKeytab(keytab, 'monitor')));
  });
});

function oidc(secret: string, scope: string): string[] {
  return [
    'sasl.mechanisms=OAUTHBEARER',
    'sasl.oauthbearer.method=oidc',
    `sasl.oauthbearer.token.endpoint.url=${lab.issuer.url}`,
    'sasl.oauthbearer.client.id=monitor',
    `sasl.oauthbearer.client.secret=${secret}`,
    `sasl.oauthbearer.scope=${scope}`,
    `https.ca.location=${lab.authority.certificate}`,
  ];
}

describe('sampling goes on without a restart', () => {
  it('while tokens expire', async () => {
    lab.issuer.lifetimeSeconds = 6;
    const source = open('AUTH', ['security.protocol=SASL_SSL', trust, ...oidc('monitor-secret', 'brief')]);
    const tokens = (): number => lab.issuer.granted.filter((form) => form.get('scope') === 'brief').length;
    for (const until = Date.now() + 13_000; Date.now() < until; await sleep(300)) {
      expectEverything(await source.read(READ));
    }
    await source.close();
    expect(tokens()).toBeGreaterThanOrEqual(3);
  });

  it('after certificate files are replaced', async () => {
    const [before, after] = await Promise.all([issue('/CN=before'), issue('/CN=after')]);
    await lab.kafka.stage.addAcls('CN=before', MONITOR_ACLS);
    await lab.kafka.stage.addAcls('CN=after', MONITOR_ACLS);
    const files = [`ssl.key.location=${before.key}`, `ssl.certificate.location=${before.certificate}`];
    const connect = vi.spyOn(TLSSocket.prototype, 'connect');
    onTestFinished(() => connect.mockRestore());
    const source = open('MTLS', ['security.protocol=SSL', trust, ...files]);
    expectEverything(await source.read(READ));

    copyFileSync(after.key, before.key);
    copyFileSync(after.certificate, before.certificate);
    await lab.kafka.stage.removeAcls('CN=before', MONITOR_ACLS);
    // Only the new certificate can see anything once these have ended.
    for (const socket of connect.mock.contexts as TLSSocket[]) socket.end();
    const snapshot = await waitFor('a new connection', async () => {
      const latest = await source.read(READ);
      return latest.topics.length > 0 && latest.problems.length === 0 && latest;
    });
    await source.close();
    expectEverything(snapshot);
  });
});
