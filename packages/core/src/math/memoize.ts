/** Names come from outside without end, so it starts afresh once it holds `most` of them. */
export function memoize<Value extends object | null>(
  most: number,
): (key: string, compute: (key: string) => Value) => Value {
  const known = new Map<string, Value>();
  return (key, compute) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= most) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

/** What is derived from a part of the config lasts as long as that part does. */
export function oncePer<Source extends object, Value>(
  derive: (source: Source) => Value,
): (source: Source) => Value {
  const derived = new WeakMap<Source, Value>();
  return (source) => {
    if (!derived.has(source)) derived.set(source, derive(source));
    return derived.get(source) as Value;
  };
}
