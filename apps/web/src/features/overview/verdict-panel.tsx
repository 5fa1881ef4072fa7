import type { ApiOverview } from '@tideline/api';
import { STATUSES } from '@tideline/core';
import type { ReactNode } from 'react';
import { formatWhole } from '../../format/numbers';
import { useOutdated } from '../../shell/app-state';
import { useTeamFilter } from '../../shell/team-filter';
import { classes } from '../../ui/classes';
import { STATUS_LOOKS } from '../../ui/status';
import { TONES } from '../../ui/tone';
import { useFilters } from './filters';
import { verdictOf } from './verdict';

interface VerdictProps {
  overview: ApiOverview;
  /** Each count is also the filter for its status. */
  filters?: boolean;
}

function StatusCounts({ overview, filters, outdated }: VerdictProps & { outdated: boolean }): ReactNode {
  const [{ status: chosen }, change] = useFilters();
  return (
    <fieldset
      aria-label={filters ? 'Filter by status' : 'Subscriptions by status'}
      className="grid grid-cols-3 gap-1.5 max-lg:w-full sm:grid-cols-6"
    >
      {STATUSES.map((status) => {
        const { label, tone, icon: Icon } = STATUS_LOOKS[status];
        const count = overview.counts[status] + overview.dormantCounts[status];
        const pressed = chosen.includes(status);
        const look = classes(
          'rounded-md border bg-surface px-2.5 py-1.5 text-left',
          count > 0 && !outdated ? TONES[tone].text : 'text-muted',
        );
        const content = (
          <>
            <span className="block font-semibold text-[1.4em] leading-snug">{formatWhole(count)}</span>{' '}
            <span className="flex items-center gap-1 text-[0.857em]">
              <Icon className="size-[1em]" aria-hidden />
              {label}
            </span>
          </>
        );
        return filters ? (
          <button
            key={status}
            type="button"
            aria-pressed={pressed}
            onClick={() =>
              change({ status: pressed ? chosen.filter((other) => other !== status) : [...chosen, status] })
            }
            className={classes(
              look,
              'hover:border-edge aria-pressed:border-ink aria-pressed:ring-1 aria-pressed:ring-ink',
            )}
          >
            {content}
          </button>
        ) : (
          <div key={status} className={look}>
            {content}
          </div>
        );
      })}
    </fieldset>
  );
}

export function VerdictPanel({ overview, filters = true }: VerdictProps): ReactNode {
  const outdated = useOutdated();
  const { tone, headline, detail } = verdictOf(overview, outdated, useTeamFilter());
  return (
    <section
      aria-label="Verdict"
      className={classes(
        'flex flex-wrap items-center justify-between gap-x-8 gap-y-3 rounded-lg border p-4 sm:px-5',
        TONES[tone].wash,
      )}
    >
      <div aria-live="polite" className="min-w-0 flex-1 basis-72">
        <h2
          className={classes(
            'font-semibold text-[1.6em] leading-tight tracking-tight sm:text-[1.85em]',
            TONES[tone].text,
          )}
        >
          {headline}
        </h2>
        <p className="wrap-anywhere mt-1">{detail}</p>
      </div>
      <StatusCounts overview={overview} filters={filters} outdated={outdated} />
    </section>
  );
}
