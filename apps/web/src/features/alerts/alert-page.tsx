import type { ApiAlert, ApiAlertDetail } from '@tideline/api';
import { isNotice } from '@tideline/core';
import { type ReactNode, useState } from 'react';
import { apiUrl, csvUrl } from '../../client/request';
import { useApi } from '../../client/use-api';
import { PageLink } from '../../shell/links';
import { Page } from '../../shell/page-frame';
import { Unassessed } from '../../shell/unassessed';
import { Badge } from '../../ui/badge';
import { DownloadLink } from '../../ui/download-link';
import { Panel } from '../../ui/panel';
import { Remedy } from '../advice/remedy';
import { RetentionCut } from '../advice/retention-cut';
import { explanationOf, NextStep } from '../cause/cause';
import { AcknowledgeDialog } from '../decisions/acknowledge-dialog';
import { SilenceDialog } from '../decisions/silence-dialog';
import { EpisodeHistory, rangeAround } from '../episode/episode-history';
import { EpisodeLayout } from '../episode/episode-layout';
import { Timeline } from '../episode/timeline';
import { TopicRaise } from '../raises/topic-raise';
import { VolumeChart } from '../storage/volume-chart';
import { AlertFacts } from './alert-facts';
import { AlertLead } from './alert-lead';
import { IdleReaders } from './idle-readers';
import { AlertSubject, kindLabel, SeverityBadge, shownSeverity, stateLabel, stateTone } from './labels';
import { WhoWasTold } from './who-was-told';

const TRAIL = (
  <PageLink path="/alerts" className="link">
    All alerts
  </PageLink>
);

/** Only while it is open: yesterday's command would set yesterday's retention. */
function Advice({ alert: { cluster, state, remedy, cuts } }: { alert: ApiAlert }): ReactNode {
  if (state === 'resolved') return null;
  return (
    <>
      {remedy && (
        <Panel title="Remedy">
          <Remedy remedy={remedy} />
        </Panel>
      )}
      {cuts.length > 0 && (
        <Panel title="Cuts that delete no unread data">
          <div className="flex flex-col gap-4">
            {cuts.map((cut) => (
              <RetentionCut key={cut.topic} cluster={cluster} cut={cut} />
            ))}
          </div>
        </Panel>
      )}
    </>
  );
}

function Found({ detail: { alert, told, timeline } }: { detail: ApiAlertDetail }): ReactNode {
  const { id, cluster, group, topic, volume } = alert;
  const [range] = useState(() => rangeAround(alert.activeAt, alert.resolvedAt));
  const open = alert.state !== 'resolved';
  // A notice's reader has no subscription, and so no page or history.
  const names = !isNotice(alert) && group !== null && topic !== null ? { cluster, group, topic } : null;
  const actions = (
    <>
      <AcknowledgeDialog alert={alert} />
      {open && <SilenceDialog target={{ cluster, group, topic }} kind={alert.kind} />}
      <DownloadLink href={apiUrl('/alerts/{id}/export', { id })}>Postmortem file</DownloadLink>
    </>
  );
  return (
    <Page
      title={kindLabel(alert.kind)}
      heading={
        <>
          {kindLabel(alert.kind)}: <AlertSubject alert={alert} />
        </>
      }
      trail={TRAIL}
      badges={
        <>
          <SeverityBadge severity={shownSeverity(alert)} />
          <Badge tone={stateTone(alert)}>{stateLabel(alert)}</Badge>
        </>
      }
      lead={<AlertLead alert={alert} />}
      actions={actions}
      range={names || volume ? range : undefined}
    >
      <EpisodeLayout
        aside={
          <>
            <NextStep {...explanationOf(alert)} />
            {topic !== null && <TopicRaise cluster={cluster} topic={topic} />}
            <Advice alert={alert} />
            <WhoWasTold alert={alert} told={told} />
            <AlertFacts alert={alert} />
          </>
        }
      >
        <IdleReaders alert={alert} />
        {names && <EpisodeHistory names={names} limit={alert.limit} />}
        {volume && <VolumeChart volume={{ cluster, ...volume }} />}
        <Timeline entries={timeline} csvHref={csvUrl('/alerts/{id}', { id })} />
      </EpisodeLayout>
    </Page>
  );
}

export function AlertPage({ id }: { id: string }): ReactNode {
  const resource = useApi('/alerts/{id}', { id });
  if (resource.data) return <Found detail={resource.data} />;
  return <Unassessed titles={{ title: 'Alert', trail: TRAIL }} resource={resource} />;
}
