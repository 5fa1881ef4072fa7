import type { ApiSubscription, ApiSubscriptionDetail } from '@tideline/api';
import type { ReactNode } from 'react';
import { isKafkaGroup } from '../../format/reader-types';
import { Ago, Countdown, Time } from '../../time/time';
import { Fact, Facts } from '../../ui/facts';
import { Panel } from '../../ui/panel';
import { ACTIVITY_LABELS } from '../../ui/status';
import { Muted, show } from '../../ui/values';
import { RuleFacts } from '../alerts/rule-facts';
import { CommitsLink } from '../subscription-list/commits-link';
import { LimitFacts } from '../topic/limit-facts';

function CommitExpiry({
  subscription: { commitsExpireAt, commitExpiryExact, members },
}: {
  subscription: ApiSubscription;
}): ReactNode {
  if (commitsExpireAt === null)
    return (
      <Fact label="Commits expire">
        {members ? <Muted>Not while it has members</Muted> : show.text(null)}
      </Fact>
    );
  return (
    <Fact
      label="Commits expire"
      note={
        <>
          <Time at={commitsExpireAt} withZone />
          {!commitExpiryExact && ', or sooner'}
        </>
      }
    >
      <Countdown at={commitsExpireAt} />
    </Fact>
  );
}

export function Details({ detail: { subscription, topic } }: { detail: ApiSubscriptionDetail }): ReactNode {
  const { cluster, group, rule, lastProgressAt } = subscription;
  const isGroup = isKafkaGroup(subscription.readerType);
  return (
    <>
      <Panel title="Pace" actions={<CommitsLink names={{ cluster, group, topic: topic.topic }} />}>
        <Facts>
          <Fact label="Activity">{ACTIVITY_LABELS[subscription.activity]}</Fact>
          {isGroup && <Fact label="Members">{show.count(subscription.members)}</Fact>}
          <Fact label="Reading">{show.recordRate(subscription.readRecordsPerSecond)}</Fact>
          <Fact label="Being written">{show.recordRate(subscription.writeRecordsPerSecond)}</Fact>
          <Fact label="Needed to lose nothing">{show.recordRate(subscription.neededRecordsPerSecond)}</Fact>
          <Fact label="Time to catch up">{show.seconds(subscription.timeToCatchUpSeconds)}</Fact>
          <Fact label={isGroup ? 'Commit last moved' : 'Position last moved'}>
            {lastProgressAt ? <Ago at={lastProgressAt} /> : <Muted>Not seen to move</Muted>}
          </Fact>
          {isGroup && <CommitExpiry subscription={subscription} />}
        </Facts>
      </Panel>
      <Panel title="Limits and rule">
        <Facts>
          <LimitFacts config={topic.config} />
          <RuleFacts name={rule.name} labels={rule.labels} runbookUrl={rule.runbookUrl} />
          <Fact label="Warning under">{show.seconds(rule.warningSeconds)}</Fact>
          <Fact label="Critical under">{show.seconds(rule.criticalSeconds)}</Fact>
          <Fact label="Stalled after">
            {rule.stalledForSeconds === null ? <Muted>Off</Muted> : show.seconds(rule.stalledForSeconds)}
          </Fact>
          {rule.maxLagAgeSeconds !== null && (
            <Fact label="Lag age allowed">{show.seconds(rule.maxLagAgeSeconds)}</Fact>
          )}
        </Facts>
      </Panel>
    </>
  );
}
