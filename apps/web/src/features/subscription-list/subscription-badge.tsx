import type { ApiSubscription } from '@tideline/api';
import { CirclePause } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../../ui/badge';
import { STATUS_LOOKS, StatusBadge } from '../../ui/status';
import type { Tone } from '../../ui/tone';

/** Its deadline is far off, so its status is `ok`, which must not read as fine. */
export function isStalledEarly({ status, stalledSince, retired }: ApiSubscription): boolean {
  return status === 'ok' && stalledSince !== null && !retired;
}

export function toneOf(subscription: ApiSubscription): Tone {
  return isStalledEarly(subscription) ? 'warning' : STATUS_LOOKS[subscription.status].tone;
}

export function SubscriptionBadge({
  subscription,
  stale,
}: {
  subscription: ApiSubscription;
  stale: boolean;
}): ReactNode {
  if (!isStalledEarly(subscription)) return <StatusBadge status={subscription.status} stale={stale} />;
  return stale ? (
    <Badge tone="unknown">Was stalled</Badge>
  ) : (
    <Badge tone="warning" icon={CirclePause}>
      Stalled
    </Badge>
  );
}
