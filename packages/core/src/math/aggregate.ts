type Known = number | null;
type Figure<T> = (item: T) => Known;

function lesserKnown(a: Known, b: Known): Known {
  return a === null || (b !== null && b < a) ? b : a;
}

export function greaterKnown(a: Known, b: Known): Known {
  return a === null || (b !== null && b > a) ? b : a;
}

function plusKnown(a: Known, b: Known): Known {
  return a === null || b === null ? (a ?? b) : a + b;
}

/** Null unless both are known, because a partial sum would read as a drop. */
function plusIfBothKnown(a: Known, b: Known): Known {
  return a === null || b === null ? null : a + b;
}

export function leastKnown<T>(items: readonly T[], figure: Figure<T>): Known {
  return items.reduce<Known>((least, item) => lesserKnown(least, figure(item)), null);
}

export function mostKnown<T>(items: readonly T[], figure: Figure<T>): Known {
  return items.reduce<Known>((most, item) => greaterKnown(most, figure(item)), null);
}

export function sumKnown<T>(items: readonly T[], figure: Figure<T>): Known {
  return items.reduce<Known>((sum, item) => plusKnown(sum, figure(item)), null);
}

export function sumIfAllKnown<T>(items: readonly T[], figure: Figure<T>): Known {
  return items.reduce<Known>((sum, item) => plusIfBothKnown(sum, figure(item)), items.length > 0 ? 0 : null);
}
