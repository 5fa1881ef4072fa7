import type { ReactNode } from 'react';
import { classes } from './classes';

/** A row of headline figures. */
export function Figures({ children }: { children: ReactNode }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-x-6 gap-y-4 sm:grid-cols-3 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none print:auto-cols-fr print:grid-flow-col print:grid-cols-none">
      {children}
    </dl>
  );
}

interface FactProps {
  label: string;
  note?: ReactNode;
  children: ReactNode;
}

export function Figure({ label, note, children }: FactProps): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="eyebrow">{label}</dt>
      <dd className="mt-0.5 font-medium text-xl tracking-tight">{children}</dd>
      {note && <dd className="mt-0.5 text-muted text-xs">{note}</dd>}
    </div>
  );
}

/** Labels and values, one pair a line. */
export function Facts({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <dl className={classes('divide-y', className)}>{children}</dl>;
}

export function Fact({ label, note, children }: FactProps): ReactNode {
  return (
    <div className="flex items-baseline justify-between gap-4 py-1.5">
      <dt className="shrink-0 text-muted">{label}</dt>
      <dd className="wrap-anywhere min-w-0 text-right">
        {children}
        {note && <div className="text-muted text-xs">{note}</div>}
      </dd>
    </div>
  );
}

export function FiguresPanel({ children }: { children: ReactNode }): ReactNode {
  return (
    <section aria-label="Summary" className="rounded-lg border bg-surface p-4 sm:px-5">
      <Figures>{children}</Figures>
    </section>
  );
}
