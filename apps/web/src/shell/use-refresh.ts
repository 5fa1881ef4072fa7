import type { ApiOverview } from '@tideline/api';
import { MINUTE, parseDuration, SECOND } from '@tideline/core';
import { usePathname } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useEffect } from 'react';
import { refreshAll } from '../client/use-api';

export const REFRESH_CHOICES = ['auto', 'off', '5s', '30s', '1m', '5m'] as const;
type RefreshChoice = (typeof REFRESH_CHOICES)[number];

const PARSER = parseAsStringLiteral(REFRESH_CHOICES).withDefault('auto');

export function useRefreshChoice(): [RefreshChoice, (choice: RefreshChoice) => unknown] {
  return useQueryState('refresh', PARSER);
}

/** Twice per poll, so that a sample is on screen soon after it is saved. Trends move by the hour. */
function automaticMs(overview: ApiOverview | undefined, path: string): number {
  if (path === '/trends') return MINUTE;
  const pollsMs = (overview?.clusters ?? []).map((cluster) => cluster.intervalSeconds * SECOND);
  const wantedMs = pollsMs.length === 0 ? 0 : Math.min(...pollsMs) / 2;
  return Math.min(Math.max(wantedMs, 2 * SECOND), 30 * SECOND);
}

/** Keeps the page fresh while it is in view, and returns the interval; null is off. */
export function useRefresh(overview: ApiOverview | undefined): number | null {
  const [choice] = useRefreshChoice();
  const path = usePathname();
  const intervalMs = choice === 'auto' ? automaticMs(overview, path) : parseDuration(choice);

  useEffect(() => {
    if (intervalMs === null) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let stopped = false;
    const refreshIfVisible = async (): Promise<void> => {
      if (!document.hidden) await refreshAll();
    };
    // The wait starts after the answers, so that a slow server is not sent more than it can finish.
    const schedule = (): void => {
      if (!stopped) timer = setTimeout(() => refreshIfVisible().finally(schedule), intervalMs);
    };
    schedule();
    document.addEventListener('visibilitychange', refreshIfVisible);
    return () => {
      stopped = true;
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', refreshIfVisible);
    };
  }, [intervalMs]);

  return intervalMs;
}
