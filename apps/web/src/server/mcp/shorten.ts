export interface Room {
  /** In each list. */
  items: number;
  /** In each text. */
  characters: number;
}

/** A copy that fits the room, and a sentence for each place where something was left out. */
export function shorten<Value>(whole: Value, { items, characters }: Room): { kept: Value; cut: string[] } {
  const cut = new Set<string>();
  function copy(value: unknown, path: string): unknown {
    if (typeof value === 'string' && value.length > characters) {
      cut.add(`${path}: a text that ends in […] is not whole, so do not use it as a name or a command`);
      return `${value.slice(0, characters).replace(/[\ud800-\udbff]$/, '')}[…]`;
    }
    if (Array.isArray(value)) {
      if (value.length > items) cut.add(`${path}: only the first ${items} of ${value.length}`);
      return value.slice(0, items).map((item) => copy(item, `${path}[]`));
    }
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, copy(field, path ? `${path}.${key}` : key)]),
    );
  }
  return { kept: copy(whole, '') as Value, cut: [...cut] };
}
