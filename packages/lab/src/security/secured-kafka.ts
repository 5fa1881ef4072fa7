import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { LabKafka } from '../broker/lab-kafka';
import type { KafkaOptions, Properties } from '../broker/options';
import { startKafka } from '../broker/start-kafka';
import { Sandbox } from '../jvm/sandbox';
import { issueCertificate, type KeyPair } from './authority';
import { TOKEN_AUDIENCE, TOKEN_ISSUER, TokenIssuer } from './token-issuer';

const SECURITY = 'org.apache.kafka.common.security';

/** The user `monitor`'s password for PLAIN, with the characters that trip parsers. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: it must look like a placeholder and stay text
export const PLAIN_PASSWORD = 'p$ss ${HOME}=#"w\\rd;';
export const SCRAM_PASSWORD = 'scr$m+pass/word';

export interface SecuredKafka {
  /** Has ACLs on, and the listeners `TLS`, `MTLS` and `AUTH` (SASL_SSL, with every mechanism). */
  kafka: LabKafka;
  /** The root, which is trusted for clients too. */
  authority: KeyPair;
  /** Stands between the root and `server`. */
  issuingAuthority: KeyPair;
  /** Of the broker and the issuer. */
  server: KeyPair;
  issuer: TokenIssuer;
  stop(): Promise<void>;
}

export async function startSecuredKafka(
  options: Pick<KafkaOptions, 'users' | 'listeners'> & {
    properties?: Properties;
    jvmOptions?: string[];
  } = {},
): Promise<SecuredKafka> {
  const sandbox = new Sandbox();
  const { directory } = sandbox;
  const authority = await issueCertificate(directory, '/CN=Lab authority', null, { kind: 'rsa' });
  const issuingAuthority = await issueCertificate(directory, '/CN=Lab issuer', authority, {
    authority: true,
  });
  const server = await issueCertificate(directory, '/CN=broker', issuingAuthority, {
    alternativeName: 'IP:127.0.0.1',
  });
  const keyStore = join(directory, 'broker.pem');
  const keySet = pathToFileURL(join(directory, 'jwks.json'));
  writeFileSync(
    keyStore,
    [server.key, server.certificate, issuingAuthority.certificate]
      .map((file) => readFileSync(file, 'utf8'))
      .join(''),
  );
  const issuer = new TokenIssuer({ key: server.key, certificate: keyStore });
  writeFileSync(keySet, issuer.keySet);

  const kafka = await startKafka({
    users: options.users ?? [],
    scramUsers: { monitor: SCRAM_PASSWORD },
    listeners: {
      TLS: { protocol: 'SSL' },
      MTLS: { protocol: 'SSL' },
      AUTH: { protocol: 'SASL_SSL' },
      ...options.listeners,
    },
    jvmOptions: [`-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=${keySet}`, ...(options.jvmOptions ?? [])],
    properties: {
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': keyStore,
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': authority.certificate,
      'listener.name.mtls.ssl.client.auth': 'required',
      ...saslProperties(keySet),
      ...options.properties,
    },
  });
  await issuer.start();
  const stop = async (): Promise<void> => {
    issuer.stop();
    await Promise.all([kafka.stop(), sandbox.close()]);
  };
  return { kafka, authority, issuingAuthority, server, issuer, stop };
}

function saslProperties(keySet: URL): Properties {
  const scram = `${SECURITY}.scram.ScramLoginModule required;`;
  const settings = {
    'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER',
    'plain.sasl.jaas.config': `${SECURITY}.plain.PlainLoginModule required user_monitor=${JSON.stringify(PLAIN_PASSWORD)};`,
    'scram-sha-256.sasl.jaas.config': scram,
    'scram-sha-512.sasl.jaas.config': scram,
    'oauthbearer.sasl.jaas.config': `${SECURITY}.oauthbearer.OAuthBearerLoginModule required;`,
    'oauthbearer.sasl.server.callback.handler.class': `${SECURITY}.oauthbearer.OAuthBearerValidatorCallbackHandler`,
    // With any limit set, a session also ends when its token does.
    'oauthbearer.connections.max.reauth.ms': 3_600_000,
    'sasl.oauthbearer.jwks.endpoint.url': keySet.href,
    'sasl.oauthbearer.expected.audience': TOKEN_AUDIENCE,
    'sasl.oauthbearer.expected.issuer': TOKEN_ISSUER,
  };
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [`listener.name.auth.${key}`, value]),
  );
}
