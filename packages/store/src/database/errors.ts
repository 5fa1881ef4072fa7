import { UserError } from '@tideline/core';
import type { DatabaseLocation } from './location';

/** The database failed or refused. One line, without the password. */
export class DatabaseError extends UserError {}

export class LeaseLostError extends UserError {
  constructor(cluster: string) {
    super(`Another agent has taken over cluster ${JSON.stringify(cluster)}; nothing was saved.`);
  }
}

export class WentBackError extends DatabaseError {
  constructor() {
    super('The database lacks polls that it had saved.');
  }
}

const PLAIN_WORDS: [RegExp, string][] = [
  [/database (table )?is locked|SQLITE_BUSY/i, 'it is locked by another process'],
  [/disk is full|SQLITE_FULL|ENOSPC|No space left/i, 'the disk is full'],
  [/disk I\/O error/i, 'the disk refused a read or write; it may be full'],
  [/not a database/i, 'the file is not an SQLite database'],
  [/malformed/i, 'the file is damaged; restore a backup'],
  [/readonly database|EROFS/i, 'it is read-only; check the permissions of the file and its folder'],
  [/unable to open|EACCES/i, 'the file cannot be opened; check the path and its permissions'],
  [/ECONNREFUSED|Can't reach database|DatabaseNotReachable/i, 'the server cannot be reached'],
  [
    /self.signed certificate|unable to (verify the first|get (local )?issuer) certificate/i,
    'its certificate is not signed by a trusted authority; name the right one with sslrootcert=FILE',
  ],
  [
    /unsupported startup parameter.*(options|search_path)/i,
    'its pooler takes no options in the URL; name a schema with ALTER ROLE … SET search_path',
  ],
  [/ENOTFOUND|EAI_AGAIN/i, 'the host name was not found'],
  [
    /ECONNRESET|EPIPE|Connection terminated(?! due)|closed the connection|not queryable/i,
    'the connection was lost',
  ],
];

function field(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined;
}

/** Prisma wraps the driver's words in a report of several lines that quotes the call. */
function driverMessage(error: unknown): string {
  const cause = field(field(field(error, 'meta'), 'driverAdapterError') ?? error, 'cause');
  const message = field(cause, 'originalMessage') || field(error, 'message') || field(error, 'code') || error;
  return String(message).trim().split('\n').at(-1) ?? '';
}

export function toDatabaseError(error: unknown, location: DatabaseLocation): UserError {
  if (error instanceof UserError) return error;
  const message = driverMessage(error);
  const plain = PLAIN_WORDS.find(([pattern]) => pattern.test(message))?.[1];
  const passwords = location.dialect === 'postgresql' ? location.passwords : [];
  const redacted = passwords.reduce((text, password) => text.replaceAll(password, '***'), message);
  return new DatabaseError(
    `Database ${location.label}: ${plain ?? redacted.slice(0, 300).replace(/\.$/, '')}.`,
  );
}
