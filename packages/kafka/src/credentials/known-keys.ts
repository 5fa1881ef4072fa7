/** librdkafka's other spellings. */
const ALIASES = new Map([
  ['metadata.broker.list', 'bootstrap.servers'],
  ['sasl.mechanisms', 'sasl.mechanism'],
  ['sasl.oauthbearer.client.credentials.client.id', 'sasl.oauthbearer.client.id'],
  ['sasl.oauthbearer.client.credentials.client.secret', 'sasl.oauthbearer.client.secret'],
]);

export const TLS_KEYS = [
  'ssl.truststore.location',
  'ssl.truststore.password',
  'ssl.truststore.certificates',
  'ssl.ca.location',
  'ssl.ca.pem',
  'ssl.keystore.location',
  'ssl.keystore.password',
  'ssl.keystore.key',
  'ssl.keystore.certificate.chain',
  'ssl.key.location',
  'ssl.key.pem',
  'ssl.key.password',
  'ssl.certificate.location',
  'ssl.certificate.pem',
  'ssl.crl.location',
  'ssl.protocol',
  'ssl.enabled.protocols',
  'ssl.cipher.suites',
  'ssl.curves.list',
  'ssl.sigalgs.list',
  'ssl.endpoint.identification.algorithm',
  'enable.ssl.certificate.verification',
] as const;

export const SASL_KEYS = [
  'sasl.mechanism',
  'sasl.jaas.config',
  'sasl.username',
  'sasl.password',
  'sasl.login.callback.handler.class',
  'sasl.client.callback.handler.class',
  'sasl.oauthbearer.method',
  'sasl.oauthbearer.token.endpoint.url',
  'sasl.oauthbearer.client.id',
  'sasl.oauthbearer.client.secret',
  'sasl.oauthbearer.scope',
  'sasl.oauthbearer.extensions',
  'sasl.oauthbearer.header.urlencode',
  'sasl.oauthbearer.sub.claim.name',
  'sasl.oauthbearer.grant.type',
  'sasl.oauthbearer.jwt.retriever.class',
  'sasl.oauthbearer.metadata.authentication.type',
  'sasl.oauthbearer.config',
  'sasl.kerberos.service.name',
  'sasl.kerberos.principal',
  'sasl.kerberos.keytab',
  'sasl.kerberos.min.time.before.relogin',
  'https.ca.location',
  'https.ca.pem',
] as const;

const GENERAL_KEYS = ['bootstrap.servers', 'client.id', 'security.protocol'] as const;

export type Key = (typeof GENERAL_KEYS | typeof TLS_KEYS | typeof SASL_KEYS)[number];

const KNOWN = new Set<string>([...GENERAL_KEYS, ...TLS_KEYS, ...SASL_KEYS]);
const ABOUT_SECURITY = /^(security|ssl|sasl|https|enable\.(ssl|sasl))\./;

/** Settings that change neither whom we trust nor who we are. A store's type is told by its content. */
const HARMLESS = [
  /^ssl\.(key|trust)store\.type$/,
  /^ssl\.(key|trust)manager\.algorithm$/,
  /^ssl\.(secure\.random\.implementation|client\.auth|ca\.certificate\.stores)$/,
  /^sasl\.kerberos\./,
  /^sasl\.login\.(refresh|retry|connect|read)\./,
  /^sasl\.oauthbearer\.(scope\.claim\.name|clock\.skew\.seconds|expected\.|jwks\.)/,
  /^(sasl\.enabled\.mechanisms|sasl\.mechanism\.inter\.broker\.protocol|security\.inter\.broker\.protocol)$/,
];

/** Without the invisible characters that a copy from a web page brings along. */
export function keyOf(written: string): string {
  const key = written
    .replace(/\p{Cf}/gu, '')
    .trim()
    .toLowerCase();
  return ALIASES.get(key) ?? key;
}

export function isKnown(key: string): key is Key {
  return KNOWN.has(key);
}

/** A key that would make the connection safer or different, and that Tideline does not act on. */
export function isUnsupported(key: string): boolean {
  return ABOUT_SECURITY.test(key) && !isKnown(key) && !HARMLESS.some((pattern) => pattern.test(key));
}
