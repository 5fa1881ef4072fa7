import { useEffect, useRef } from 'react';

/** A place in one list means nothing in another, so any change of filter leads back to the first page. */
export function useFirstPageOnChange(filter: object, toFirstPage: () => unknown): void {
  const key = JSON.stringify(filter);
  const shown = useRef(key);
  useEffect(() => {
    if (shown.current !== key) toFirstPage();
    shown.current = key;
  });
}
