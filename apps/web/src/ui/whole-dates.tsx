import type { ReactNode } from 'react';

const DATE = /(\d{4}-\d\d-\d\d)/;

/** A browser would break a line at the hyphens of a date. */
export function WholeDates({ children: text = '' }: { children: string | undefined }): ReactNode {
  return text.split(DATE).map((part, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a part is nothing but its place in the text.
    <span key={index} className={DATE.test(part) ? 'whitespace-nowrap' : undefined}>
      {part}
    </span>
  ));
}
