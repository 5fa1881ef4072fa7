import { parseAsString, useQueryStates } from 'nuqs';
import { createContext } from 'react';

/** The parameters that go with a person from page to page. */
export const CarriedView = createContext<Record<string, string | null>>({});

const PARSERS = {
  from: parseAsString,
  to: parseAsString,
  tz: parseAsString,
  refresh: parseAsString,
  team: parseAsString,
};

/** Read through nuqs, as the router learns of a zoom only later, and a link could carry the range before it. */
export function useCarriedView(): Record<string, string | null> {
  return useQueryStates(PARSERS)[0];
}
