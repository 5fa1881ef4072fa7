import { createHash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

export const MIN_PASSWORD_LENGTH = 8;
export const MIN_TOKEN_LENGTH = 24;

/** The prefix fixes the cost; a new cost needs a new prefix. There is no `$`, which templates would expand. */
export const PASSWORD_HASH = /^scrypt1:([\w-]{22}):([\w-]{43})$/;
/** What `newToken` makes. */
export const RANDOM_TOKEN = /^tideline_[\w-]{43}$/;
export const TOKEN_HASH = /^sha256:[0-9a-f]{64}$/;

const SCRYPT_COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };

function stretch(password: string, salt: string): Promise<string> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, 32, SCRYPT_COST, (error, key) =>
      error ? reject(error) : resolve(key.toString('base64url')),
    );
  });
}

/** Takes the same time wherever the texts differ. */
export function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashToken(a)), Buffer.from(hashToken(b)));
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return `scrypt1:${salt}:${await stretch(password, salt)}`;
}

export type PasswordProof = { passwordHash: string } | { password: string };

/** Takes as long for a user who does not exist, so that the time gives no names away. */
export async function isRightPassword(given: string, proof: PasswordProof | undefined): Promise<boolean> {
  const [, salt, expected] =
    (proof && 'passwordHash' in proof && PASSWORD_HASH.exec(proof.passwordHash)) || [];
  const stretched = await stretch(given, salt ?? '');
  if (proof && 'password' in proof) return isSameSecret(given, proof.password);
  return expected !== undefined && isSameSecret(stretched, expected);
}

export function newToken(): string {
  return `tideline_${randomBytes(32).toString('base64url')}`;
}

/** Tokens are too long to guess, so a fast hash is enough. */
export function hashToken(token: string): string {
  return `sha256:${createHash('sha256').update(token).digest('hex')}`;
}
