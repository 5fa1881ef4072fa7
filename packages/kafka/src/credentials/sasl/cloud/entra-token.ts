import {
  ClientCertificateCredential,
  ClientSecretCredential,
  DefaultAzureCredential,
  EnvironmentCredential,
  ManagedIdentityCredential,
  type TokenCredential,
  WorkloadIdentityCredential,
} from '@azure/identity';
import type { Token } from '../token-cache';
import { TOKEN_TIMEOUT_MS, tokenFrom } from '../token-endpoint';
import type { EntraIdentity } from './entra';

export async function fetchEntraToken(identity: EntraIdentity): Promise<Token> {
  const abortSignal = AbortSignal.timeout(TOKEN_TIMEOUT_MS);
  const access = await credentialOf(identity).getToken(identity.scope, { abortSignal });
  return tokenFrom(access?.token, 'the issuer', (access?.expiresOnTimestamp ?? Number.NaN) - Date.now());
}

function credentialOf({ source, authorityHost, ca }: EntraIdentity): TokenCredential {
  const { tenantId, clientId } = source;
  const options = {
    // Else the library asks Azure's public cloud about any other authority, which a closed network cannot.
    disableInstanceDiscovery: true,
    ...(authorityHost && { authorityHost }),
    ...(ca && { tlsOptions: { ca, allowPartialTrustChain: true } }),
  };
  switch (source.kind) {
    case 'secret':
      return new ClientSecretCredential(source.tenantId, source.clientId, source.secret, options);
    case 'certificate':
      return new ClientCertificateCredential(
        source.tenantId,
        source.clientId,
        { certificate: source.pem },
        options,
      );
    case 'managed':
      return new ManagedIdentityCredential({ ...options, clientId });
    case 'environment':
      return new EnvironmentCredential(options);
    case 'workload':
      return new WorkloadIdentityCredential({ ...options, tenantId, clientId });
    case 'default':
      return new DefaultAzureCredential({ ...options, tenantId, managedIdentityClientId: clientId });
  }
}
