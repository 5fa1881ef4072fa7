import type { ApiAlert } from '@tideline/api';
import { isNotice } from '@tideline/core';
import type { ReactNode } from 'react';
import { ClusterName } from '../../shell/cluster-name';
import { GroupLink, PageLink, TopicLink } from '../../shell/links';
import { Name } from '../../shell/names';
import { Countdown, Time } from '../../time/time';
import { Fact, Facts } from '../../ui/facts';
import { Panel } from '../../ui/panel';
import { show } from '../../ui/values';
import { kindLabel } from './labels';
import { lastedSeconds } from './lasted';
import { RuleFacts } from './rule-facts';

export function AlertFacts({ alert }: { alert: ApiAlert }): ReactNode {
  const { cluster, group, topic, deadlineAt, expectedAt, changedKindAt, resolvedAt, acknowledgement } = alert;
  return (
    <Panel title="Facts">
      <Facts>
        {deadlineAt && resolvedAt === null && (
          <Fact
            label="Time left"
            note={
              <>
                deadline <Time at={deadlineAt} withZone />
              </>
            }
          >
            <Countdown at={deadlineAt} passed="Run out" />
          </Fact>
        )}
        {expectedAt && resolvedAt === null && (
          <Fact label="Expected by">
            <Time at={expectedAt} withZone />
          </Fact>
        )}
        {alert.limit && <Fact label="Limit">{alert.limit}</Fact>}
        <Fact label={changedKindAt ? 'First alerted' : 'Began'}>
          <Time at={alert.activeAt} withZone />
        </Fact>
        {changedKindAt && (
          <Fact label={`${kindLabel(alert.kind)} since`}>
            <Time at={changedKindAt} withZone />
          </Fact>
        )}
        {resolvedAt && !isNotice(alert) && (
          <Fact label="Ended">
            <Time at={resolvedAt} withZone />
          </Fact>
        )}
        {!isNotice(alert) && (
          <Fact label="Lasted">{show.seconds(lastedSeconds(alert.activeAt, resolvedAt))}</Fact>
        )}
        {acknowledgement && (
          <Fact label="Acknowledged by" note={acknowledgement.note}>
            {acknowledgement.author}
          </Fact>
        )}
        <Fact label="Cluster">
          <ClusterName cluster={cluster} />
        </Fact>
        {group !== null && (
          <Fact label="Group">
            {alert.kind === 'reader-gone' ? (
              <Name>{group}</Name>
            ) : (
              <GroupLink cluster={cluster} group={group} className="link" />
            )}
          </Fact>
        )}
        {topic !== null && (
          <Fact label="Topic">
            <TopicLink cluster={cluster} topic={topic} className="link" />
          </Fact>
        )}
        {alert.lossIds.map((id) => (
          <Fact key={id} label="Loss">
            <PageLink path="/losses" params={{ id }} className="link">
              The offsets that are gone
            </PageLink>
          </Fact>
        ))}
        {alert.kind === 'blind' && (
          <Fact label="Coverage">
            <PageLink path="/status" className="link">
              Status page
            </PageLink>
          </Fact>
        )}
        {alert.rule && <RuleFacts name={alert.rule} labels={alert.labels} runbookUrl={alert.runbookUrl} />}
      </Facts>
    </Panel>
  );
}
