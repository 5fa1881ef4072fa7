import type { ApiClusterHealth } from '@tideline/api';
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Placeholder } from '../ui/placeholder';
import { useAppState } from './app-state';
import { useClusterFilter } from './cluster-filter';
import { FreshnessNotice } from './freshness-notice';

function useShownClusters(): ApiClusterHealth[] {
  const chosen = useClusterFilter();
  const clusters = useAppState().overview.data?.clusters ?? [];
  return clusters.filter(({ cluster }) => chosen === undefined || cluster === chosen);
}

/** For a page about several clusters: says which of them it cannot speak for, and why. */
export function UnreadClusters(): ReactNode {
  const clusters = useShownClusters();
  return clusters.map((one) => (
    <FreshnessNotice key={one.cluster} cluster={one} named={clusters.length > 1} />
  ));
}

/** An empty list means "none" only if Kafka was read. */
export function IfRead({ children }: { children: ReactNode }): ReactNode {
  const clusters = useShownClusters();
  const unread = clusters.find(({ freshness }) => freshness !== 'fresh');
  if (clusters.length > 0 && !unread) return children;
  return (
    <Placeholder icon={Unplug} tone="unknown" title="Not known">
      {unread?.error ?? 'No cluster has been read yet.'}
    </Placeholder>
  );
}
