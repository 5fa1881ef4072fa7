import { createPrivateKey } from 'node:crypto';
import { UserError } from '@tideline/core';
import { attempt } from '../../attempt';
import type { ClientProperties } from '../../client-properties';
import { decodeJavaText, readSmallFile } from '../../files/small-file';
import { allowOptions, type Jaas } from '../jaas';
import type { Login } from '../login';
import { tokenLogin } from '../oauth';
import { sharedToken } from '../token-cache';
import { jsonObject } from '../token-endpoint';
import { askLibrary } from './ask-library';

export const GOOGLE_HANDLERS = ['GcpLoginCallbackHandler'];

const FILE_VARIABLE = 'GOOGLE_APPLICATION_CREDENTIALS';

export interface GoogleIdentity {
  /** Null leaves the search to the library: gcloud's own login, then the machine's service account. */
  file: Record<string, unknown> | null;
  /** For credentials that name no account. */
  principal: string | undefined;
}

/** Google's application default credentials, as its Java handler presents them to managed Kafka. */
export async function googleLogin(properties: ClientProperties, jaas: Jaas | null): Promise<Login> {
  allowOptions(jaas, /^$/);
  const path = process.env[FILE_VARIABLE];
  const identity = {
    file: path ? await readCredentials(path) : null,
    principal: process.env.GOOGLE_MANAGED_KAFKA_AUTH_PRINCIPAL,
  };
  const token = sharedToken(identity, async () => {
    const { fetchGoogleToken } = await import('./google-token');
    return askLibrary('Google', fetchGoogleToken(identity));
  });
  return tokenLogin(token, properties, new Map());
}

/** Read here, so that a fault shows before any sign-in, and in words that quote no key. */
async function readCredentials(path: string): Promise<Record<string, unknown>> {
  const file = jsonObject(decodeJavaText(await readSmallFile(path, FILE_VARIABLE)));
  const refuse = (reason: string): UserError => new UserError(`${FILE_VARIABLE} ${path} ${reason}`);
  if (typeof file.type !== 'string')
    throw refuse('is not a JSON key file: it is not valid JSON, or has no "type"');
  const needed = file.type === 'service_account' ? ['client_email', 'private_key'] : [];
  const missing = needed.find((field) => !file[field] || typeof file[field] !== 'string');
  if (missing) throw refuse(`has no "${missing}"`);
  if (needed.length > 0) {
    attempt(() => createPrivateKey(String(file.private_key)), refuse('has a damaged "private_key"').message);
  }
  return file;
}
