import { parseBytes } from './bytes';
import { parseDuration } from './duration';

function isUnlimited(text: string): boolean {
  return text === 'unlimited' || text === '-1';
}

/** A bare number is in milliseconds, as the setting's name says. Null for what is no limit. */
export function parseRetentionMs(text: string): number | 'unlimited' | null {
  return isUnlimited(text) ? 'unlimited' : parseDuration(/^\d+$/.test(text) ? `${text}ms` : text);
}

export function parseRetentionBytes(text: string): number | 'unlimited' | null {
  return isUnlimited(text) ? 'unlimited' : parseBytes(text);
}
