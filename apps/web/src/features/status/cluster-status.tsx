import type { ApiClusterStatus } from '@tideline/api';
import { formatAddress, formatCount, type SegmentSource } from '@tideline/core';
import { Check, Clock, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatSeconds, formatWhole } from '../../format/numbers';
import { SEGMENT_SOURCES } from '../../format/settings';
import { useOutdated } from '../../shell/app-state';
import { FreshnessNotice } from '../../shell/freshness-notice';
import { Ago } from '../../time/time';
import { Badge } from '../../ui/badge';
import { Fact, Facts } from '../../ui/facts';
import { Panel } from '../../ui/panel';
import { Muted, show } from '../../ui/values';
import { BlindSpotNotice } from '../overview/blind-spots';
import { PollChart } from './poll-chart';

const FRESHNESS = {
  fresh: (
    <Badge tone="ok" icon={Check}>
      Polling
    </Badge>
  ),
  unreachable: (
    <Badge tone="critical" icon={Unplug}>
      Unreachable
    </Badge>
  ),
  stale: (
    <Badge tone="warning" icon={Clock}>
      Stale
    </Badge>
  ),
};

function Coverage({ cluster }: { cluster: ApiClusterStatus }): ReactNode {
  const { brokers, subscriptions, unknownSubscriptions, segmentSources } = cluster;
  const silent = brokers.filter((broker) => broker.error !== null);
  const sources = (Object.keys(SEGMENT_SOURCES) as SegmentSource[]).filter(
    (source) => segmentSources[source] > 0,
  );
  return (
    <Facts>
      <Fact label="Last good poll">
        {cluster.lastSuccessAt ? <Ago at={cluster.lastSuccessAt} /> : <Muted>Never</Muted>}
      </Fact>
      <Fact label="Poll time">
        {show.seconds(cluster.pollSeconds)} <Muted>every {formatSeconds(cluster.intervalSeconds)}</Muted>
      </Fact>
      <Fact
        label="Brokers answering"
        note={silent.map((broker) => `not ${broker.id} (${formatAddress(broker)})`).join(', ')}
      >
        {cluster.freshness === 'fresh'
          ? `${brokers.length - silent.length} of ${brokers.length}`
          : show.text(null)}
      </Fact>
      <Fact label="Topics">
        {formatWhole(cluster.topics)} <Muted>in {formatCount(cluster.partitions, 'partition')}</Muted>
      </Fact>
      <Fact label="Subscriptions assessed">
        {formatWhole(subscriptions - unknownSubscriptions)} of {formatWhole(subscriptions)}
      </Fact>
      <Fact label="Segments">
        {sources.length === 0 && show.text(null)}
        {sources.map((source) => (
          <div key={source}>
            {SEGMENT_SOURCES[source]} <Muted>for {formatCount(segmentSources[source], 'topic')}</Muted>
          </div>
        ))}
      </Fact>
      <Fact label="Agent">{show.text(cluster.agent)}</Fact>
      <Fact label="Cluster id">{show.text(cluster.clusterId)}</Fact>
    </Facts>
  );
}

export function ClusterStatus({ cluster }: { cluster: ApiClusterStatus }): ReactNode {
  const outdated = useOutdated();
  const badges = (
    <div className="flex gap-1.5 pt-1">
      {cluster.simulated && <Badge tone="simulated">Simulated</Badge>}
      {outdated ? <Badge tone="unknown">Not known</Badge> : FRESHNESS[cluster.freshness]}
    </div>
  );
  return (
    <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
      <Panel title={`Cluster ${cluster.cluster}`} actions={badges}>
        <div className="mb-2 flex flex-col gap-2 empty:hidden">
          <FreshnessNotice cluster={cluster} />
          {cluster.problems.map((problem) => (
            <BlindSpotNotice key={problem.message} spot={{ ...problem, cluster: cluster.cluster }} />
          ))}
        </div>
        <Coverage cluster={cluster} />
        {(cluster.error !== null ||
          cluster.problems.some(({ kind }) => kind === 'forbidden' || kind === 'coverage-gap')) && (
          <p className="mt-2 text-muted text-xs">
            <code>tideline doctor</code> tests each step, and prints the ACL commands for what is missing.
          </p>
        )}
      </Panel>
      <PollChart cluster={cluster} />
    </div>
  );
}
