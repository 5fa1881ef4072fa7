import { UserError } from '@tideline/core';

/** A library's own message is dropped, as it may quote a secret. */
export function attempt<T>(work: () => T, message: string): T {
  try {
    return work();
  } catch {
    throw new UserError(message);
  }
}
