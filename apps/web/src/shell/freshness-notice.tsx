import type { ApiClusterHealth } from '@tideline/api';
import { Clock, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ago, Time } from '../time/time';
import { Notice } from '../ui/notice';

/** Says why a cluster's figures are not current, if they are not. */
export function FreshnessNotice({
  cluster,
  named,
}: {
  cluster: ApiClusterHealth;
  named?: boolean;
}): ReactNode {
  if (cluster.freshness === 'fresh') return null;
  return cluster.freshness === 'stale' ? (
    <Notice tone="warning" icon={Clock} title="Stale.">
      No agent has polled {named ? cluster.cluster : 'this cluster'} since{' '}
      <Time at={cluster.sampledAt} withZone />, <Ago at={cluster.sampledAt} />.
    </Notice>
  ) : (
    <Notice
      tone="critical"
      icon={Unplug}
      title={`${named ? `Cluster ${cluster.cluster}` : 'Kafka'} is unreachable.`}
    >
      {cluster.error}
    </Notice>
  );
}
