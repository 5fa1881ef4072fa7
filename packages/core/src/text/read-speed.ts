export const READ_SPEED_FORM = 'a multiple of the write rate, above 1 and up to 1,000, such as 1.5 or 3';

/** Reads `3`, `3x`, `1.5` or `1,5`. Null for anything else, and for a speed that never catches up. */
export function parseReadSpeed(text: string): number | null {
  // With three digits after it, a comma may as well stand between thousands.
  const [, digits = ''] = /^(\d+(?:\.\d+|,\d\d?)?) ?[x×]?$/i.exec(text.trim()) ?? [];
  const speed = Number(digits.replace(',', '.'));
  return speed > 1 && speed <= 1000 ? speed : null;
}
