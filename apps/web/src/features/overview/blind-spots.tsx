import type { ApiOverview } from '@tideline/api';
import { formatCount } from '@tideline/core';
import { BellOff, Clock, EyeOff, Lock, type LucideIcon, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { ClusterName } from '../../shell/cluster-name';
import { PageLink } from '../../shell/links';
import { Sentence } from '../../time/sentence';
import { Notice } from '../../ui/notice';
import type { Tone } from '../../ui/tone';

type BlindSpot = ApiOverview['blindSpots'][number];

const LOOKS: Record<BlindSpot['kind'], { title: string; tone: Tone; icon: LucideIcon }> = {
  unreachable: { title: 'Unreachable', tone: 'critical', icon: Unplug },
  stale: { title: 'Stale', tone: 'warning', icon: Clock },
  forbidden: { title: 'Forbidden', tone: 'warning', icon: Lock },
  refused: { title: 'Reader in doubt', tone: 'warning', icon: EyeOff },
  cap: { title: 'Limit reached', tone: 'warning', icon: EyeOff },
  clock: { title: 'Clock behind', tone: 'warning', icon: Clock },
  throttled: { title: 'Throttled', tone: 'warning', icon: Clock },
  unguarded: { title: 'Not guarded', tone: 'unknown', icon: EyeOff },
  'coverage-gap': { title: 'Not covered', tone: 'unknown', icon: EyeOff },
  fallback: { title: 'Fallback', tone: 'unknown', icon: EyeOff },
};

const MOST_SHOWN = 3;

export function BlindSpotNotice({ spot: { cluster, kind, message } }: { spot: BlindSpot }): ReactNode {
  const { title, tone, icon } = LOOKS[kind];
  return (
    <Notice
      tone={tone}
      icon={icon}
      title={
        <>
          {title}: <ClusterName cluster={cluster} />.
        </>
      }
    >
      <Sentence>{message.replace(`${title}: `, '')}</Sentence>
    </Notice>
  );
}

/** What Tideline cannot see, and whom it cannot tell. Readers that are not guarded have a list of their own. */
export function BlindSpots({
  overview: { blindSpots, failingChannels },
}: {
  overview: ApiOverview;
}): ReactNode {
  const order = Object.keys(LOOKS);
  const worstFirst = blindSpots
    .filter(({ kind }) => kind !== 'unguarded')
    .sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  // However many brokers are down, a slow clock or a quota still gets its line.
  const shown = worstFirst.filter(
    ({ kind }, index) =>
      index < MOST_SHOWN ||
      ((kind === 'clock' || kind === 'throttled') && worstFirst[index - 1]?.kind !== kind),
  );
  if (worstFirst.length === 0 && failingChannels.length === 0) return null;
  return (
    <section aria-label="Blind spots" className="flex flex-col gap-2">
      {shown.map((spot) => (
        <BlindSpotNotice key={`${spot.cluster} ${spot.message}`} spot={spot} />
      ))}
      {worstFirst.length > shown.length && (
        <PageLink path="/status" className="link self-start">
          {formatCount(worstFirst.length - shown.length, 'more blind spot')}
        </PageLink>
      )}
      {failingChannels.length > 0 && (
        <Notice tone="critical" icon={BellOff} title="Notifications are failing.">
          Messages to {failingChannels.join(', ')} are not arriving. See the{' '}
          <PageLink path="/status" params={{ failing: 'true' }} className="link">
            delivery log
          </PageLink>
          .
        </Notice>
      )}
    </section>
  );
}
