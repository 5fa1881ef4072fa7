import type { ApiAlert } from '@tideline/api';
import { printable } from '@tideline/core';
import { CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../../ui/notice';
import { stateLabel, stateTone } from './labels';

export function Ending({ alert }: { alert: ApiAlert }): ReactNode {
  const { resolution, ending } = alert;
  if (ending === null) return null;
  const otherIcon = resolution === 'mitigated' ? TriangleAlert : Info;
  return (
    <Notice
      tone={stateTone(alert)}
      icon={resolution === 'recovered' ? CircleCheck : otherIcon}
      title={`${stateLabel(alert)}.`}
    >
      {printable(ending)}
    </Notice>
  );
}
