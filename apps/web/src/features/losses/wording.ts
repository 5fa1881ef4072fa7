import type { ApiLossIncident } from '@tideline/api';
import type { LossCause } from '@tideline/core';
import { formatCount } from '@tideline/core';
import { visibleName } from '../../format/names';

export const CAUSE_LABELS: Record<LossCause, string> = {
  'retention.ms': 'retention.ms',
  'retention.bytes': 'retention.bytes',
  'records-deleted': 'Records deleted',
  'topic-deleted': 'Topic deleted',
  'skipped-by-reset': 'Skipped by a reset',
  unknown: 'Not known',
};

export function causesOf({ causes }: ApiLossIncident): string {
  return causes.map((cause) => CAUSE_LABELS[cause]).join(', ');
}

export function lossSentence(loss: ApiLossIncident): string {
  const possible = loss.certainty === 'possible';
  return [
    `${visibleName(loss.group)} ${possible ? 'may have lost' : 'lost'} ${formatCount(loss.lost, 'unread offset')} of ${loss.topic},`,
    `in ${formatCount(loss.partitionCount, 'partition')}.`,
    loss.markersOnly && 'The gaps may hold only transaction markers or aborted records, which nobody reads.',
    possible && !loss.markersOnly && 'The group may have read them without committing.',
    loss.atFirstSight &&
      'They were gone before Tideline first saw this subscription, so no warning could come first.',
    loss.state === 'open' && 'Its commits are still outside the log.',
  ]
    .filter(Boolean)
    .join(' ');
}
