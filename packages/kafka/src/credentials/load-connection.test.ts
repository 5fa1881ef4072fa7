// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Kafka's placeholders look like JavaScript's

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { type ClusterSettings, defaultClusterSettings, UserError } from '@tideline/core';
import { temporaryFolderForFile } from '@tideline/testing';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { presentedToken } from '../testing/presented-token';
import { type Connection, loadConnection } from '.';
import { MAX_FILE_BYTES } from './files/small-file';
import { parseJaas } from './sasl/jaas';

const folder = temporaryFolderForFile();
afterEach(() => vi.unstubAllEnvs());

function write(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function load(content: string | Uint8Array, settings: Partial<ClusterSettings> = {}): Promise<Connection> {
  const commandConfig = write('client.properties', content);
  return loadConnection({ ...defaultClusterSettings('default', ['kafka:9092']), commandConfig, ...settings });
}

const PLAIN = 'security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\n';
const JAAS = 'sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required';
const KERBEROS = 'security.protocol=SASL_SSL\nsasl.jaas.config=a.Krb5LoginModule required';
const ENTRA =
  'security.protocol=SASL_SSL\nsasl.mechanism=OAUTHBEARER\nsasl.login.callback.handler.class=a.AzureManagedIdentityCallbackHandler\nsasl.jaas.config=a.OAuthBearerLoginModule required';
const JAVA_FILE = `# Made by the console\n${PLAIN}${JAAS} \\\n  username="ann" \\\n  password="pa$$\${x}é";\n`;

describe('a client file', () => {
  it.each<[string, string | Buffer]>([
    ['continuation lines', JAVA_FILE],
    ['CRLF', JAVA_FILE.replaceAll('\n', '\r\n')],
    ['CR', JAVA_FILE.replaceAll('\n', '\r')],
    ['a byte order mark', `\ufeff${JAVA_FILE.slice(JAVA_FILE.indexOf('security'))}`],
    ['UTF-16', Buffer.from(`\ufeff${JAVA_FILE}`, 'utf16le')],
    ['Latin-1', Buffer.from(JAVA_FILE, 'latin1')],
    ['a \\u escape', JAVA_FILE.replace('é', '\\u00e9')],
    ['any letter case', JAVA_FILE.replace('SASL_SSL', 'Sasl_ssl').replace('=PLAIN', '=plain')],
    ['colons and spaces', JAVA_FILE.replace('=SASL_SSL', ' : SASL_SSL  ').replace('=PLAIN', ' PLAIN')],
    ['single quotes', JAVA_FILE.replaceAll('"', "'")],
    ['settings for other clients', `${JAVA_FILE}acks=all\nschema.registry.ssl.truststore.location=/none\n`],
    ['librdkafka’s keys', `${PLAIN}sasl.username=ann\nsasl.password=pa$$\${x}é`],
    ['sections', `[default]\n${PLAIN}sasl.username=ann\nsasl.password=pa$$\${x}é\n\n[consumer]\ngroup.id=a`],
    [
      'a login for each role',
      `[consumer]\nsasl.username=ann\n[producer]\nsasl.username=bo\n[default]\n${PLAIN}sasl.username=cy\nsasl.password=pa$$\${x}é`,
    ],
    ['a section for a schema registry', `[kafka]\n${JAVA_FILE}[schema_registry]\nssl.ca.location=/none`],
    ['INI’s colons and comments', `; login\n${PLAIN}sasl.username: ann\nsasl.password = pa$$\${x}é`],
    ['a fence', `\`\`\`ini\n${PLAIN}sasl.username=ann\nsasl.password=pa$$\${x}é\n\`\`\``],
    ['quoted values', JAVA_FILE.replace('SASL_SSL', '"SASL_SSL"').replace('=PLAIN', "='PLAIN'")],
    ['spaces after its backslashes', JAVA_FILE.replaceAll('\\\n', '\\ \t\n')],
    ['a comment after a heading', `[default] # ours\n${PLAIN}sasl.username=ann\nsasl.password=pa$$\${x}é`],
    ['a zero-width space', JAVA_FILE.replace('security.protocol', '\u200bsecurity.protocol')],
  ])('may have %s', async (_, content) => {
    expect(await load(content)).toMatchObject({
      ssl: { rejectUnauthorized: true },
      sasl: { mechanism: 'plain', username: 'ann', password: 'pa$$${x}é' },
    });
  });

  it('keeps backslashes in a librdkafka file', async () => {
    const { sasl } = await load(`sasl.password=a\\b\\\nsasl.username=ann\n${PLAIN}`);
    expect(sasl).toMatchObject({ username: 'ann', password: 'a\\b\\' });
  });

  it.each([
    ['ann', '"secret"'],
    ['"ann"', 'secret'],
  ])('with the user %s, reads the password "secret" as %s', async (user, password) => {
    const { sasl } = await load(`${PLAIN}sasl.username=${user}\nsasl.password="secret"`);
    expect(sasl).toMatchObject({ username: 'ann', password });
  });

  it('gives the brokers unless they are given already', async () => {
    expect((await load('bootstrap.servers=a:1, b:2', { brokers: [] })).brokers).toEqual(['a:1', 'b:2']);
    expect((await load('metadata.broker.list=a:1')).brokers).toEqual(['kafka:9092']);
  });

  it('yields to the config’s properties', async () => {
    const { sasl } = await load(JAVA_FILE, { properties: { 'sasl.password': 'newer' } });
    expect(sasl).toMatchObject({ username: 'ann', password: 'newer' });
  });

  it('finds a store beside itself', async () => {
    write('beside.pem', rootCertificates[0]!);
    expect((await load('security.protocol=SSL\nssl.truststore.location=beside.pem')).ssl?.ca).toHaveLength(1);
  });

  it('trusts the certificates in a folder', async () => {
    for (const index of [0, 1]) write(`0000000${index}.0`, rootCertificates[index]!);
    expect((await load(`security.protocol=SSL\nssl.ca.location=${folder}`)).ssl?.ca).toHaveLength(2);
  });

  it('takes a password from a mounted secret', async () => {
    write('password', 'mounted');
    const provider = 'config.providers=dir\nconfig.providers.dir.class=a.DirectoryConfigProvider\n';
    const { sasl } = await load(
      `${provider}${PLAIN}${JAAS} username=ann password="\${dir:${folder}:password}";`,
    );
    expect(sasl).toMatchObject({ password: 'mounted' });
  });

  it('fills in placeholders of the providers that it declares', async () => {
    vi.stubEnv('KAFKA_USER', 'ann');
    const providers = [
      'config.providers=env, file',
      'config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider',
      'config.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider',
    ].join('\n');
    const secret = `\${file:${write('secrets', 'pass=$&s')}:pass}\${other:x}`;
    const { sasl } = await load(
      `${providers}\n${PLAIN}${JAAS} username="\${env:KAFKA_USER}" password="${secret}";`,
    );
    expect(sasl).toMatchObject({ username: 'ann', password: '$&s${other:x}' });
  });

  it.each<[string, string | Buffer]>([
    ['sasl.mechanism=NTLM is not supported', 'security.protocol=SASL_SSL\nsasl.mechanism=NTLM'],
    ['The keytab /no/such does not exist', `${KERBEROS} useKeyTab=true keyTab="/no/such";`],
    ['is not a keytab', `${KERBEROS} useKeyTab=true keyTab="client.properties";`],
    ['useKeyTab=true needs keyTab', `${KERBEROS} useKeyTab=true;`],
    ['the option useFirstPass', `${KERBEROS} useFirstPass=true;`],
    ['needs a tenant id and a client id', `${ENTRA} clientId=a clientSecret=hunter2;`],
    ['azureAuthType must be', `${ENTRA} azureAuthType=clientcertificate;`],
    [
      'sets bootstrap.servers again in [test]',
      '[prod]\nbootstrap.servers=a:1\n[test]\nbootstrap.servers=b:1',
    ],
    ['line 4: expected KEY=VALUE', '[default]\nsasl.username=ann\n[consumer]\nhunter2'],
    ["sasl.username still holds the template's blank", `${PLAIN}sasl.username=<CLUSTER API KEY>`],
    [
      "sasl.jaas.config still holds the template's blank",
      `${PLAIN}${JAAS} username='{{ CLUSTER_API_KEY }}';`,
    ],
    ['followed by a comment', 'bootstrap.servers=a:1 # production'],
    ['means GSSAPI', 'security.protocol=SASL_SSL'],
    ['security.protocol=TLS is not supported', 'security.protocol=TLS'],
    ['security.protocl is not supported', 'security.protocl=SSL'],
    ['ssl.engine.factory.class is not supported', 'security.protocol=SSL\nssl.engine.factory.class=a.B'],
    ['sasl.login.callback.handler.class=a.Vault', `${JAVA_FILE}sasl.login.callback.handler.class=a.Vault`],
    ['security.protocol is not set, though sasl.username is', 'sasl.username=ann\nsasl.password=hunter2'],
    ['though consumer.security.protocol is', 'consumer.security.protocol=SSL'],
    ['the option tokenauth', `${PLAIN}${JAAS} username="a" password="hunter2" tokenauth="true";`],
    ['names Krb5LoginModule', `${PLAIN}sasl.jaas.config=com.sun.Krb5LoginModule required;`],
    ['not closed', `${PLAIN}${JAAS} username="a" password="hunter2;`],
    ['curly quotes', `${PLAIN}${JAAS} username=“ann” password=“hunter2”;`],
    ['must end with a backslash', `${KERBEROS}\n  useKeyTab=true\n  keyTab="/no/such";`],
    ['must end with a backslash', `${ENTRA} tenantId=a clientId=b\n  clientSecret=hunter2\n  ;`],
    ['is JSON, code or a script', `conf = {\n  'security.protocol': 'SSL',\n}`],
    ['is JSON, code or a script', '{"bootstrap.servers": "a:1", "security.protocol": "SSL"}'],
    ['is JSON, code or a script', 'export KAFKA_SECURITY_PROTOCOL=SSL'],
    ['is JSON, code or a script', '-X security.protocol=SSL'],
    ['sasl.password… is not supported', `${PLAIN}sasl.username=ann\nsasl.password hunter2==x`],
    ['needs a password', `${PLAIN}${JAAS} username="a";`],
    ['sasl.mechanism=PLAINsasl.jaas.config…', `${PLAIN.trim()}\\\n${JAAS} password="hunter2";`],
    ['ssl.protocol=TLSv1.1 is not supported', 'security.protocol=SSL\nssl.protocol=TLSv1.1'],
    [
      'ssl.truststore.location /no/such does not exist',
      'security.protocol=SSL\nssl.truststore.location=/no/such',
    ],
    ['not a JKS, PKCS12 or PEM store', 'security.protocol=SSL\nssl.keystore.location=client.properties'],
    ['needs sasl.oauthbearer.token.endpoint.url', 'security.protocol=SASL_SSL\nsasl.mechanism=OAUTHBEARER'],
    [
      'MSK IAM needs security.protocol=SASL_SSL',
      'security.protocol=SASL_PLAINTEXT\nsasl.mechanism=AWS_MSK_IAM',
    ],
    ['is not a properties file', Buffer.from('feedfeed00000002', 'hex')],
    ['is larger than', '#'.repeat(MAX_FILE_BYTES + 1)],
  ])('is refused with "%s"', async (message, content) => {
    const error = await load(content).catch((caught) => caught);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('hunter2');
  });

  it.each([
    ['ssl.key.location', '-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----'],
    ['ssl.key.location', '-----BEGIN PRIVATE KEY----- hunter2 -----END PRIVATE KEY-----'],
    ['ssl.keystore.location', `MIIJ${'hunter2/'.repeat(100)}`],
    ['sasl.kerberos.keytab', 'BQIAAABHhunter2'],
  ])('does not repeat a secret that is given as %s', async (key, content) => {
    const error = await load('security.protocol=SASL_SSL', { properties: { [key]: content } }).catch(String);
    expect(error).toMatch(/: [\w .]+ must be a file's path, not its content$/);
  });

  it('gives a connection or a clear error, whatever it holds', async () => {
    const pieces = [
      ...JAVA_FILE.split(/(?=[\s="])/),
      '\\u',
      '\\',
      'ssl.ca.pem=',
      '-----BEGIN ',
      'ssl.cipher.suites=',
    ];
    const spliced = fc
      .array(fc.oneof(fc.constantFrom(...pieces), fc.string()))
      .map((parts) => parts.join(''));
    const content = fc.oneof(
      fc.uint8Array(),
      spliced,
      spliced.map((text) => JAVA_FILE + text),
    );
    const property = fc.asyncProperty(content, async (bytes) => {
      await load(bytes).catch((error) => expect(error).toBeInstanceOf(UserError));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

it.each(['utf8', 'utf16le'] as const)(
  'refuses a krb5.conf in %s with a byte order mark',
  async (encoding) => {
    vi.stubEnv('KRB5_CONFIG', write('krb5.conf', Buffer.from('\ufeff[libdefaults]\n', encoding)));
    await expect(load(`${KERBEROS} useTicketCache=true;`)).rejects.toThrow('without a byte order mark');
  },
);

describe('sasl.jaas.config', () => {
  it('gives back any value that was quoted into it', () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (value) => {
      const quoted = value.replace(/["\\]/g, '\\$&');
      expect(parseJaas(`a.Module required /* note */ key = "${quoted}";`).options.get('key')).toBe(value);
    });
    fc.assert(property, { seed: 1 });
  });

  it('is refused when it is very long', () => {
    expect(() => parseJaas(`a.Module required key="${'x'.repeat(70_000)}";`)).toThrow('longer than');
  });
});

it.each([
  'sasl.mechanism=AWS_MSK_IAM\nsasl.jaas.config=software.amazon.msk.auth.iam.IAMLoginModule required;',
  'sasl.mechanism=OAUTHBEARER\nsasl.login.callback.handler.class=software.amazon.msk.auth.iam.IAMOAuthBearerLoginCallbackHandler',
])('presents a token signed for the brokers’ region, given %j', async (lines) => {
  const empty = write('empty', '');
  const variables = {
    AWS_ACCESS_KEY_ID: 'AKIDEXAMPLE',
    AWS_SECRET_ACCESS_KEY: 'example',
    AWS_SESSION_TOKEN: undefined,
    AWS_PROFILE: undefined,
    AWS_CONFIG_FILE: empty,
    AWS_SHARED_CREDENTIALS_FILE: empty,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const brokers = ['b-1.demo.abc123.c2.kafka.eu-west-1.amazonaws.com:9098'];
  const token = await presentedToken(await load(`security.protocol=SASL_SSL\n${lines}`, { brokers }));
  const url = new URL(Buffer.from(token, 'base64url').toString());
  expect(url.searchParams.get('Action')).toBe('kafka-cluster:Connect');
  expect(url.searchParams.get('X-Amz-Credential')).toMatch(/^AKIDEXAMPLE\/\d{8}\/eu-west-1\/kafka-cluster\//);
});
