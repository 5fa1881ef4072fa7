import type { ApiOverview, ApiSession } from '@tideline/api';
import { SECOND } from '@tideline/core';
import { createContext, useContext } from 'react';
import type { Resource } from '../client/use-api';
import { useClock } from '../time/clock';

interface AppState {
  session: ApiSession | undefined;
  /** Across all clusters, for the chosen team. */
  overview: Resource<ApiOverview>;
  refreshMs: number | null;
}

export const AppStateContext = createContext<AppState>({
  session: undefined,
  overview: { data: undefined, failure: undefined },
  refreshMs: null,
});

export function useAppState(): AppState {
  return useContext(AppStateContext);
}

const GRACE_MS = 30 * SECOND;

/** True when the page cannot vouch for what it shows: the server is silent, or has not been asked for long. */
export function useOutdated(): boolean {
  const { overview, refreshMs } = useAppState();
  const { data, failure } = overview;
  const pollMs = Math.max(0, ...(data?.clusters ?? []).map((cluster) => cluster.intervalSeconds * SECOND));
  const allowedMs = Math.max(pollMs, refreshMs ?? 0) * 2 + GRACE_MS;
  const overdue = useClock((now) => data !== undefined && now - Date.parse(data.now) > allowedMs);
  return overdue || failure !== undefined;
}

/** True when a cluster's figures are only the last known ones. */
export function useStale(cluster: string): boolean {
  const health = useAppState().overview.data?.clusters.find((one) => one.cluster === cluster);
  return useOutdated() || health?.freshness === 'stale';
}
