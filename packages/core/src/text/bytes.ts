const BINARY_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'] as const;

export function formatBytes(bytes: number): string {
  if (bytes < 0) return `-${formatBytes(-bytes)}`;
  let amount = bytes;
  let unit = 0;
  while (amount >= 1023.5 && unit < BINARY_UNITS.length - 1) {
    amount /= 1024;
    unit += 1;
  }
  const digits = unit === 0 || amount >= 100 ? 0 : 1;
  return `${Number(amount.toFixed(digits))} ${BINARY_UNITS[unit]}`;
}

/**
 * Reads `1048576`, `512MiB`, `10Gi` or `1.5 GB` (powers of 1,000). Null for anything else: `10G` counts in powers
 * of 1,000 to Kubernetes, and of 1,024 to Java.
 */
export function parseBytes(text: string): number | null {
  const match = /^(\d{1,19}(?:\.\d{1,9})?)\s*(?:([kmgtp])(?:(i)b?|b)|b|bytes?)?$/i.exec(text.trim());
  if (!match) return null;
  const power = match[2] ? 'kmgtp'.indexOf(match[2].toLowerCase()) + 1 : 0;
  const bytes = Math.round(Number(match[1]) * (match[3] ? 1024 : 1000) ** power);
  return Number.isSafeInteger(bytes) ? bytes : null;
}
