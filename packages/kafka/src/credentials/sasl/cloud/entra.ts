import { parseBrokerAddress, UserError } from '@tideline/core';
import { type ClientProperties, firstWord } from '../../client-properties';
import { readSmallFile } from '../../files/small-file';
import { identityIn } from '../../tls/identity';
import { openKeyStore } from '../../tls/key-store';
import { allowOptions, type Jaas } from '../jaas';
import type { Login } from '../login';
import { endpointTrust, type Options, tokenLogin } from '../oauth';
import { sharedToken } from '../token-cache';
import { askLibrary } from './ask-library';

/** Of Spring Cloud Azure and AKHQ, of Kafbat UI, and of Conduktor. */
export const ENTRA_HANDLERS = [
  'KafkaOAuth2AuthenticateCallbackHandler',
  'AzureEntraLoginCallbackHandler',
  'AzureManagedIdentityCallbackHandler',
];

/** Spring's name for each option, and Conduktor's. */
const NAMES = {
  clientId: 'azure.credential.client-id',
  clientSecret: 'azure.credential.client-secret',
  tenantId: 'azure.profile.tenant-id',
  certificate: 'azure.credential.client-certificate-path',
  certificatePass: 'azure.credential.client-certificate-password',
};
const MANAGED = 'azure.credential.managed-identity-enabled';
const AUTHORITY = 'azure.profile.environment.active-directory-endpoint';
const OPTIONS = new RegExp(
  `^(${[...Object.entries(NAMES).flat(), MANAGED, AUTHORITY].join('|')}|azureAuthType|scope|extension_\\w+|ssl.truststore.\\w+|azure.configured)$`,
);

export type EntraSource =
  | { kind: 'secret'; tenantId: string; clientId: string; secret: string }
  | { kind: 'certificate'; tenantId: string; clientId: string; pem: string }
  | { kind: 'managed' | 'environment' | 'workload' | 'default'; tenantId?: string; clientId?: string };

export interface EntraIdentity {
  source: EntraSource;
  scope: string;
  authorityHost?: string | undefined;
  ca?: string[] | undefined;
}

export function usesAzureMetadata(properties: ClientProperties): boolean {
  return (
    properties.choice('sasl.oauthbearer.metadata.authentication.type', ['none', 'azure_imds']) ===
    'azure_imds'
  );
}

export async function entraLogin(
  properties: ClientProperties,
  jaas: Jaas | null,
  brokers: readonly string[],
): Promise<Login> {
  allowOptions(jaas, OPTIONS);
  const options: Options = jaas?.options ?? new Map();
  const identity: EntraIdentity = usesAzureMetadata(properties)
    ? machineIdentity(properties)
    : {
        source: await sourceOf(properties, options),
        // A token for Event Hubs is for its namespace.
        scope: options.get('scope') ?? `https://${parseBrokerAddress(brokers[0] ?? '').host}/.default`,
        authorityHost: options.get(AUTHORITY),
        ca: await endpointTrust(properties, options),
      };
  const token = sharedToken(identity, async () => {
    const { fetchEntraToken } = await import('./entra-token');
    return askLibrary('Microsoft Entra', fetchEntraToken(identity));
  });
  return tokenLogin(token, properties, options);
}

/** librdkafka takes the query for the metadata service alone or in a URL. Microsoft's library finds the address. */
function machineIdentity(properties: ClientProperties): EntraIdentity {
  const query = new URLSearchParams(
    /query=([^\s,]+)/.exec(properties.get('sasl.oauthbearer.config') ?? '')?.[1] ??
      properties.get('sasl.oauthbearer.token.endpoint.url')?.split('?')[1],
  );
  const resource = query.get('resource');
  if (!resource) throw new UserError('azure_imds needs sasl.oauthbearer.config=query=resource=…');
  const unknown = [...query.keys()].find((name) => !['api-version', 'resource', 'client_id'].includes(name));
  if (unknown)
    throw new UserError(`The query for azure_imds has ${firstWord(unknown)}, which is not supported`);
  return {
    source: { kind: 'managed', clientId: query.get('client_id') || undefined },
    scope: `${resource}/.default`,
  };
}

async function sourceOf(properties: ClientProperties, options: Options): Promise<EntraSource> {
  const option = (name: keyof typeof NAMES): string | undefined =>
    options.get(name) || options.get(NAMES[name]);
  const [tenantId, clientId] = [option('tenantId'), option('clientId')];
  const application = (): { tenantId: string; clientId: string } => {
    if (tenantId && clientId) return { tenantId, clientId };
    throw new UserError(
      "sasl.jaas.config needs a tenant id and a client id beside Entra's secret or certificate",
    );
  };
  const [secret, path] = [option('clientSecret'), option('certificate')];
  if (secret) return { kind: 'secret', ...application(), secret };
  if (path) {
    const pem = await certificateAt(properties.locate(path), option('certificatePass'));
    return { kind: 'certificate', ...application(), pem };
  }
  const kind = options.get('azureAuthType')?.toLowerCase();
  if (kind === 'environment' || kind === 'workload') return { kind, tenantId, clientId };
  if (kind)
    throw new UserError('azureAuthType must be environment or workload, unless a certificate is named');
  return { kind: options.get(MANAGED)?.toLowerCase() === 'true' ? 'managed' : 'default', tenantId, clientId };
}

/** Java's library takes PKCS12 too, and this one only PEM. */
async function certificateAt(path: string, password: string | undefined): Promise<string> {
  const name = "Entra's certificate";
  const bytes = await readSmallFile(path, name);
  const identity = identityIn([await openKeyStore({ name, bytes, password, wantKeys: true })]);
  if (!identity) throw new UserError(`${name} ${path} must hold a private key and its certificate`);
  return identity.key + identity.cert;
}
