import type { Readable } from 'node:stream';
import { GetObjectCommand, ListObjectsV2Command, S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import { SECOND, type SparkSettings } from '@tideline/core';
import { inside, MOST_ENTRIES, MOST_FILE_BYTES, type Storage, tooManyEntries } from './storage';

type Service = SparkSettings['s3'];

/** Entries share connections and credentials. */
const clients = new Map<string, Promise<S3Client>>();

/** Its paths are `s3://` URLs. */
export async function s3Storage(service: Service): Promise<Storage> {
  const key = JSON.stringify(service);
  const opening = clients.get(key) ?? openClient(service);
  clients.set(key, opening);
  const client = await opening;
  return {
    list: (folder, signal) => list(client, folder, signal),
    read: (file, signal) => read(client, file, signal),
  };
}

async function openClient({ endpoint, region }: Service): Promise<S3Client> {
  // Its notice about later releases means nothing for a bundled one, and would break the log's JSON lines.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const config: S3ClientConfig = {
    ...(endpoint && { endpoint }),
    ...(region && { region }),
    // Servers other than Amazon's seldom have a host name for each bucket.
    forcePathStyle: Boolean(endpoint ?? process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL),
    followRegionRedirects: true,
    // The next poll tries again anyway.
    maxAttempts: 2,
    requestHandler: { connectionTimeout: 5 * SECOND, socketTimeout: 5 * SECOND },
  };
  const client = new S3Client(config);
  // Any region will do for a start, as Amazon's answer names the bucket's own.
  return client.config.region().then(
    () => client,
    () => new S3Client({ ...config, region: 'us-east-1' }),
  );
}

async function list(client: S3Client, folder: string, abortSignal: AbortSignal): Promise<string[]> {
  const { Bucket, Key: Prefix } = addressOf(inside(folder, ''));
  const names: string[] = [];
  let ContinuationToken: string | undefined;
  do {
    const page = await client
      .send(new ListObjectsV2Command({ Bucket, Prefix, Delimiter: '/', ContinuationToken }), { abortSignal })
      .catch((error: unknown) => {
        throw explained(error, 'list', folder);
      });
    for (const { Key = '' } of page.Contents ?? []) names.push(Key.slice(Prefix.length));
    for (const { Prefix: key = '' } of page.CommonPrefixes ?? []) names.push(key.slice(Prefix.length, -1));
    if (names.length > MOST_ENTRIES) throw tooManyEntries(folder);
    ContinuationToken = page.NextContinuationToken;
  } while (ContinuationToken);
  // Hadoop marks a folder with an empty object of its name.
  return [...new Set(names)].filter(Boolean);
}

async function read(client: S3Client, file: string, abortSignal: AbortSignal): Promise<Buffer | null> {
  try {
    const { Body } = await client.send(new GetObjectCommand(addressOf(file)), { abortSignal });
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of Body as Readable) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MOST_FILE_BYTES) break;
    }
    return Buffer.concat(chunks);
  } catch (error) {
    if ((error as Error).name === 'NoSuchKey') return null;
    throw explained(error, 'read', file);
  }
}

/** Not by `URL`, which would escape the key. */
function addressOf(url: string): { Bucket: string; Key: string } {
  const [Bucket = '', ...key] = url.slice('s3://'.length).split('/');
  return { Bucket, Key: key.join('/') };
}

const REFUSED_CREDENTIALS = 'S3 does not accept the AWS credentials; check or renew them';
const CAUSES: Record<string, string> = {
  CredentialsProviderError:
    'no AWS credentials were found; give Tideline a role, a profile, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY',
  InvalidAccessKeyId: REFUSED_CREDENTIALS,
  SignatureDoesNotMatch: REFUSED_CREDENTIALS,
  ExpiredToken: REFUSED_CREDENTIALS,
  AccessDenied:
    'access is denied; Tideline needs s3:ListBucket and s3:GetObject, and kms:Decrypt under a KMS key',
  NoSuchBucket: 'there is no such bucket; check its name and s3.endpoint',
};

function explained(error: unknown, verb: string, url: string): Error {
  const { name, message, code } = error as NodeJS.ErrnoException;
  const cause =
    CAUSES[name] ??
    `${message.split('\n')[0] || code || name}; check the endpoint, the region and the network`;
  return new Error(`cannot ${verb} ${url}: ${cause}`);
}
