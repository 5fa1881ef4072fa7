import type { ApiSubscriptionDetail } from '@tideline/api';
import { CircleX, EyeOff, Hourglass, Moon, Ruler } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageLink } from '../../shell/links';
import { Time } from '../../time/time';
import { Notice } from '../../ui/notice';
import { OpenAlertNotice } from '../alerts/open-alert-notice';
import { RetirementNotice, SilenceNotice } from '../decisions/decision-notices';
import { STANDINGS } from './standing';

/** What has been raised, decided or left out about a subscription. */
export function Notices({ detail }: { detail: ApiSubscriptionDetail }): ReactNode {
  const { subscription, alerts, silences, retirement } = detail;
  const isExplained = alerts.some(({ quietReason }) => quietReason === subscription.standing);
  const standing = subscription.retired || isExplained ? null : STANDINGS[subscription.standing];
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {alerts.map((alert) => (
        <OpenAlertNotice key={alert.id} alert={alert} />
      ))}
      {subscription.lossId && (
        <Notice tone="neutral" icon={CircleX} title="An open loss.">
          <PageLink path="/losses" params={{ id: subscription.lossId }} className="link">
            See which offsets are gone
          </PageLink>
        </Notice>
      )}
      {silences.map((silence) => (
        <SilenceNotice key={silence.id} silence={silence} alerts={alerts} />
      ))}
      {retirement && <RetirementNotice retirement={retirement} />}
      {standing && (
        <Notice tone="neutral" icon={Moon} title={`${standing.label}.`}>
          {standing.meaning}
        </Notice>
      )}
      {subscription.staleSince && (
        <Notice tone="warning" icon={Hourglass} title="No new position">
          since <Time at={subscription.staleSince} withZone />. The figures rest on the last one that its
          source gave, so it may be further on.
        </Notice>
      )}
      {subscription.commitsGoneAt && (
        <Notice tone="warning" icon={Hourglass} title="Its commits are gone">
          since <Time at={subscription.commitsGoneAt} withZone />. The figures rest on the last known ones,
          which you can export below.
        </Notice>
      )}
      {!subscription.sizeLimitChecked && (
        <Notice tone="unknown" icon={EyeOff} title="Size limit not checked.">
          The cluster withholds sizes, or the topic is tiered, so only retention.ms is held against this
          group, until the size limit is seen to delete.
        </Notice>
      )}
      {subscription.sizeLimitObserved && (
        <Notice tone="unknown" icon={Ruler} title="Size limit as observed.">
          Sizes cannot be read here, so the deadline rests on how many records the log kept when its start
          last moved. Larger records would bring it closer.
        </Notice>
      )}
    </div>
  );
}
