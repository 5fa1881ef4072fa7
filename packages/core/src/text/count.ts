const MOST_NAMED = 3;
const RATE = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 2 });

/** `1 record`, `8,000 records`. A count of offsets may be a decimal string, and stays exact. */
export function formatCount(count: number | bigint | string, noun: string, nouns = `${noun}s`): string {
  const exact = typeof count === 'string' ? BigInt(count) : count;
  return `${exact.toLocaleString('en-US')} ${Number(exact) === 1 ? noun : nouns}`;
}

/** `0.05`, `12`, `1,300`: a measured rate has no more than two digits that mean anything. */
export function formatRate(perSecond: number): string {
  return RATE.format(perSecond);
}

export function shortList(items: readonly string[], noun: string): string {
  const more = items.length - MOST_NAMED;
  return (
    items.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${formatCount(more, `more ${noun}`)}` : '')
  );
}
