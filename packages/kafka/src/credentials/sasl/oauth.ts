import { fileURLToPath } from 'node:url';
import { UserError } from '@tideline/core';
import type { ClientProperties } from '../client-properties';
import { decodeJavaText, readSmallFile } from '../files/small-file';
import { trustedAt, trustedIn } from '../tls/trust';
import { bearerMechanism } from './bearer';
import { allowOptions, type Jaas } from './jaas';
import type { Login } from './login';
import { sharedToken, type Token } from './token-cache';
import { claimsOf, type OAuthClient, requestToken, tokenFrom } from './token-endpoint';

const URL_KEY = 'sasl.oauthbearer.token.endpoint.url';
/** Apache Kafka's options, and Strimzi's, which start with `oauth.`. */
const OPTIONS =
  /^(clientId|clientSecret|scope|extension_\w+|ssl\.protocol|(oauth\.)?ssl\.truststore\.(location|password|type)|oauth\.(client\.(id|secret)|token\.endpoint\.uri|scope|audience|username\.claim|(connect|read)\.timeout\.seconds|access\.token\.is\.jwt))$/;

export type Options = ReadonlyMap<string, string>;

export async function oauthLogin(properties: ClientProperties, jaas: Jaas | null): Promise<Login> {
  allowOptions(jaas, OPTIONS);
  properties.choice('sasl.oauthbearer.method', ['oidc']);
  properties.choice('sasl.oauthbearer.grant.type', ['client_credentials']);
  if (properties.get('sasl.oauthbearer.config') !== undefined) {
    throw new UserError('sasl.oauthbearer.config is supported only for azure_imds');
  }
  const options: Options = jaas?.options ?? new Map();
  return tokenLogin(await tokenSource(properties, options), properties, options);
}

/** OAUTHBEARER with a token from anywhere. */
export function tokenLogin(
  token: () => Promise<Token>,
  properties: ClientProperties,
  options: Options,
): Login {
  const extensions = extensionsOf(properties, options);
  const claim =
    properties.get('sasl.oauthbearer.sub.claim.name') ?? options.get('oauth.username.claim') ?? 'sub';
  const principal = async (): Promise<string | null> => {
    const subject = claimsOf((await token()).value)[claim];
    return typeof subject === 'string' ? subject : null;
  };
  return { sasl: bearerMechanism(token, extensions), mechanism: 'OAUTHBEARER', principal };
}

async function tokenSource(properties: ClientProperties, options: Options): Promise<() => Promise<Token>> {
  const text = properties.get(URL_KEY) ?? options.get('oauth.token.endpoint.uri');
  if (text === undefined) throw new UserError(`OAUTHBEARER needs ${URL_KEY}`);
  // Google's guide names its local token server without a scheme, which librdkafka takes for http.
  const full = /^(localhost|127\.0\.0\.1):\d/.test(text) ? `http://${text}` : text;
  const url = URL.canParse(full) ? new URL(full) : null;
  if (url?.protocol === 'file:' && url.host === '') {
    const path = fileURLToPath(url);
    return async () => tokenFrom(decodeJavaText(await readSmallFile(path, 'The token file')).trim(), path);
  }
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw new UserError(`${URL_KEY} must be an https, http or file URL`);
  }
  const client = await clientOf(url, properties, options);
  return sharedToken(client, () => requestToken(client));
}

async function clientOf(url: URL, properties: ClientProperties, options: Options): Promise<OAuthClient> {
  const id =
    properties.get('sasl.oauthbearer.client.id') ?? options.get('clientId') ?? options.get('oauth.client.id');
  const secret =
    properties.get('sasl.oauthbearer.client.secret') ??
    options.get('clientSecret') ??
    options.get('oauth.client.secret');
  if (!id || !secret) {
    throw new UserError(
      'OAUTHBEARER needs clientId and clientSecret in sasl.jaas.config, or sasl.oauthbearer.client.id and sasl.oauthbearer.client.secret',
    );
  }
  const scope =
    properties.get('sasl.oauthbearer.scope') ?? options.get('scope') ?? options.get('oauth.scope');
  const audience = options.get('oauth.audience');
  const encodes = properties.choice('sasl.oauthbearer.header.urlencode', ['true', 'false']) === 'true';
  return {
    url,
    id: encodes ? encodeURIComponent(id) : id,
    secret: encodes ? encodeURIComponent(secret) : secret,
    fields: { ...(scope && { scope }), ...(audience && { audience }) },
    ca: await endpointTrust(properties, options),
  };
}

/** The issuer has a trust store of its own, apart from the brokers'. */
export async function endpointTrust(
  properties: ClientProperties,
  options: Options,
): Promise<string[] | undefined> {
  const pem = properties.get('https.ca.pem');
  if (pem !== undefined) return trustedIn('https.ca.pem', Buffer.from(pem));
  const option = (name: string): string | undefined => options.get(name) ?? options.get(`oauth.${name}`);
  const path = properties.get('https.ca.location') ?? option('ssl.truststore.location');
  if (path === undefined || path === 'probe') return undefined;
  return trustedAt(
    "The token endpoint's trust store",
    properties.locate(path),
    option('ssl.truststore.password'),
  );
}

/** `name=value` each; Confluent Cloud wants `logicalCluster` and `identityPoolId`. */
function extensionsOf(properties: ClientProperties, options: Options): string[] {
  const listed = properties.get('sasl.oauthbearer.extensions')?.split(',') ?? [];
  const optioned = [...options].flatMap(([name, value]) =>
    name.startsWith('extension_') ? `${name.slice('extension_'.length)}=${value}` : [],
  );
  const extensions = [...listed, ...optioned].map((extension) => extension.trim());
  if (extensions.every((extension) => /^(?!auth=)[A-Za-z]+=[\x20-\x7e]+$/.test(extension))) return extensions;
  throw new UserError('Each SASL extension must be a name of letters, "=" and a value');
}
