import type { ApiCoverage } from '@tideline/api';
import { formatCount, HOUR } from '@tideline/core';
import { BellRing } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import type { SubscriptionNames } from '../../shell/names';
import { Time } from '../../time/time';
import { Notice } from '../../ui/notice';
import { Remedy } from '../advice/remedy';
import { AlertSubject } from '../alerts/labels';
import { BuyTimeDialog } from '../raises/actions';

function RemedyToOutlast({ names, endsInMs }: { names: SubscriptionNames; endsInMs: number }): ReactNode {
  const buys = `${Math.ceil(endsInMs / HOUR) + 1}h`;
  return (
    <details className="rounded-md border px-3 py-1">
      <summary className="py-1 font-medium">Buy time first, so that it holds</summary>
      <div className="py-2">
        <Loaded resource={useApi('/subscription', { ...names, buys })}>
          {({ remedy, mayHold }) =>
            remedy ? (
              <Remedy remedy={remedy} action={mayHold && <BuyTimeDialog names={names} remedy={remedy} />} />
            ) : (
              <p className="text-muted">No raise of retention is called for.</p>
            )
          }
        </Loaded>
      </div>
    </details>
  );
}

/** Says beforehand that a silence for planned work would not hold. */
export function BreakWarning({ coverage, endsInMs }: { coverage: ApiCoverage; endsInMs: number }): ReactNode {
  const alert = coverage.firstToBreak;
  if (!alert?.deadlineAt) return null;
  const { cluster, group, topic, limit, deadlineAt } = alert;
  const breaking = coverage.alerts.filter(({ breaks }) => breaks);
  const acknowledged = breaking.filter((one) => one.acknowledged).length;
  return (
    <>
      <Notice tone="warning" icon={BellRing} title="This silence would break, and page.">
        The deadline of <AlertSubject alert={alert} />, <Time at={deadlineAt} withZone />, does not leave time
        for it.{' '}
        {breaking.length > 1 && `The same goes for ${formatCount(breaking.length - 1, 'other alert')}. `}
        {acknowledged > 0 && `${formatCount(acknowledged, 'acknowledgement')} would be lost. `}
        End it sooner, or move the deadline first.
      </Notice>
      {limit !== null && group !== null && topic !== null && (
        <RemedyToOutlast names={{ cluster, group, topic }} endsInMs={endsInMs} />
      )}
    </>
  );
}
