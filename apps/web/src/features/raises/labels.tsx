import type { ApiHold, ApiRaise } from '@tideline/api';
import type { ReactNode } from 'react';
import { sentenceCase } from '../../format/names';
import { Badge } from '../../ui/badge';
import type { Tone } from '../../ui/tone';

const RAISE_LOOKS: Record<ApiRaise['state'], [string, Tone]> = {
  needed: ['Needed', 'warning'],
  'safe-to-undo': ['Safe to undo', 'ok'],
  ended: ['Ended', 'neutral'],
};

export function RaiseBadge({ raise }: { raise: ApiRaise }): ReactNode {
  const [label, tone] = RAISE_LOOKS[raise.state];
  return <Badge tone={tone}>{raise.permanentBy === null ? label : 'Permanent'}</Badge>;
}

export function HoldBadge({ hold: { state, refusal } }: { hold: ApiHold }): ReactNode {
  const isOnCourse = state === 'requested' || (state === 'active' && refusal === null);
  const isDone = state === 'released' || state === 'ended';
  return <Badge tone={isOnCourse ? 'sea' : isDone ? 'neutral' : 'warning'}>{sentenceCase(state)}</Badge>;
}
