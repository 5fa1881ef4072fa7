import type { ApiLossDetail, ApiLossRange } from '@tideline/api';
import { printable } from '@tideline/core';
import { type ReactNode, useState } from 'react';
import { apiUrl, csvUrl } from '../../client/request';
import { useApi } from '../../client/use-api';
import { sentenceCase } from '../../format/names';
import { PageLink } from '../../shell/links';
import { SubscriptionName } from '../../shell/names';
import { Page } from '../../shell/page-frame';
import { Unassessed } from '../../shell/unassessed';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Badge } from '../../ui/badge';
import { DownloadLink } from '../../ui/download-link';
import { explanationOf, NextStep, Why } from '../cause/cause';
import { AcknowledgeDialog } from '../decisions/acknowledge-dialog';
import { EpisodeHistory, rangeAround } from '../episode/episode-history';
import { EpisodeLayout, EpisodeSentence } from '../episode/episode-layout';
import { Timeline } from '../episode/timeline';
import { LossFacts } from './loss-facts';
import { CAUSE_LABELS, lossSentence } from './wording';

const TRAIL = (
  <PageLink path="/losses" className="link">
    All losses
  </PageLink>
);

const RANGE_COLUMNS: Column<ApiLossRange>[] = [
  column.count('partition', 'Partition', (range) => range.partition, { sort: 'asc', numeric: false }),
  column.offset('from', 'From', (range) => range.from),
  column.offset('to', 'Up to', (range) => range.to),
  column.count('lost', 'Lost', (range) => range.lost, { sort: 'desc' }),
  column.word('cause', 'Cause', (range) => CAUSE_LABELS[range.cause]),
  column.word('certainty', 'Certainty', (range) => sentenceCase(range.certainty)),
  column.time('recordsFrom', 'Written from', (range) => range.recordsFrom, { sort: 'asc' }),
  column.time('recordsTo', 'Written to', (range) => range.recordsTo),
];

function Found({ detail }: { detail: ApiLossDetail }): ReactNode {
  const { loss, alerts, timeline } = detail;
  const { id, cluster, group, topic } = loss;
  // The story starts with the first warning, not with the deletion.
  const [range] = useState(() =>
    rangeAround(
      [loss.openedAt, ...alerts.map((alert) => alert.activeAt)].sort()[0] ?? loss.openedAt,
      loss.closedAt,
    ),
  );
  const why = alerts.map(explanationOf).find(({ cause }) => cause !== null);
  const tone = loss.state === 'open' ? 'lost' : 'neutral';
  const actions = (
    <>
      {alerts.map((alert) => (
        <AcknowledgeDialog key={alert.id} alert={alert} />
      ))}
      <DownloadLink href={apiUrl('/loss-incidents/{id}/export', { id })}>Postmortem file</DownloadLink>
    </>
  );
  return (
    <Page
      title={`Loss: ${group} on ${topic}`}
      heading={
        <>
          Loss: <SubscriptionName group={group} topic={topic} />
        </>
      }
      trail={TRAIL}
      badges={
        <>
          <Badge tone={tone}>{sentenceCase(loss.state)}</Badge>
          <Badge>{sentenceCase(loss.certainty)}</Badge>
        </>
      }
      lead={
        <EpisodeSentence tone={tone} why={why && <Why {...why} />}>
          {printable(lossSentence(loss))}
        </EpisodeSentence>
      }
      actions={actions}
      range={range}
    >
      <EpisodeLayout
        aside={
          <>
            {why && loss.state === 'open' && <NextStep {...why} />}
            <LossFacts detail={detail} />
          </>
        }
      >
        <LocalTable
          name=""
          title="Lost offsets"
          columns={RANGE_COLUMNS}
          rows={loss.ranges}
          rowKey={(one) => `${one.partition} ${one.from}`}
          defaultSort="partition"
          pageSize={10}
          empty={null}
        />
        <EpisodeHistory
          names={{ cluster, group, topic }}
          limit={loss.causes.includes('retention.bytes') ? 'retention.bytes' : 'retention.ms'}
        />
        <Timeline entries={timeline} csvHref={csvUrl('/loss-incidents/{id}', { id })} />
      </EpisodeLayout>
    </Page>
  );
}

export function LossPage({ id }: { id: string }): ReactNode {
  const resource = useApi('/loss-incidents/{id}', { id });
  if (resource.data) return <Found detail={resource.data} />;
  return <Unassessed titles={{ title: 'Loss', trail: TRAIL }} resource={resource} />;
}
