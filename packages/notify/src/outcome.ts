import { clip } from './text';

/** How one attempt ended. `delivered` means that the service took the message. */
export type Outcome =
  | { delivered: true }
  | {
      delivered: false;
      /** Whether another try could help. */
      retry: boolean;
      /** One line, with no secret. */
      error: string;
      /** How long the service asked to be left alone. */
      retryAfterMs?: number;
    };

export const NO_ANSWER: Outcome = { delivered: false, retry: true, error: 'no answer in time' };

const LONGEST_ERROR = 200;

/** Servers and libraries quote what they were sent, which may be a secret. */
export function safeError(text: string, secrets: readonly string[]): string {
  const redacted = secrets
    .filter(Boolean)
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
  return clip(redacted.replace(/[\s\p{Cc}]+/gu, ' ').trim(), LONGEST_ERROR);
}

export function describeFailure(error: unknown): string {
  // Connecting to a name with several addresses fails with all their errors and no message of its own.
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  return cause instanceof Error ? cause.message || cause.name : String(cause);
}
