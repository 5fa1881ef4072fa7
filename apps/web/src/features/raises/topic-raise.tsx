import type { ApiRaise } from '@tideline/api';
import { HOUR, printable, shortList } from '@tideline/core';
import type { ReactNode } from 'react';
import { useApi } from '../../client/use-api';
import { currentTime } from '../../time/clock';
import { Sentence } from '../../time/sentence';
import { Time } from '../../time/time';
import { Command } from '../../ui/command';
import { Panel } from '../../ui/panel';
import { show } from '../../ui/values';
import { PermanentDialog, ReleaseButton } from './actions';
import { HoldBadge, RaiseBadge } from './labels';

/** A hold that has ended stays in sight this long, so that whoever asked for it sees what came of it. */
const OUTCOME_SHOWN_MS = HOUR;

export function RaiseDetails({ raise }: { raise: ApiRaise }): ReactNode {
  const undo = <Command label="Undo of the raise" text={raise.undo.command} />;
  return (
    <div className="flex flex-col gap-2">
      <p className="wrap-anywhere">
        <RaiseBadge raise={raise} /> Raised <Time at={raise.openedAt} withZone />: {raise.change}
        {raise.original.inherited.some((limit) => raise.change.includes(limit)) &&
          " (the broker's default before)"}
        . <Sentence>{raise.summary}</Sentence>
      </p>
      <p className="wrap-anywhere text-muted text-xs">
        For {printable(shortList(raise.neededBy, 'group'))}. Extra disk now, across all replicas:{' '}
        {show.bytes(raise.extraBytes)}.
      </p>
      {raise.state === 'safe-to-undo' ? (
        undo
      ) : (
        <details>
          <summary className="py-1 font-medium">The undo, which is not safe yet</summary>
          {undo}
        </details>
      )}
    </div>
  );
}

/** The raise and the hold that stand on a topic. Nothing where there is neither. */
export function TopicRaise({ cluster, topic }: { cluster: string; topic: string }): ReactNode {
  const [raise] = useApi('/raises', { cluster, topic, ended: 'false', limit: 1 }).data?.raises ?? [];
  const [latest] = useApi('/holds', { cluster, topic, limit: 1 }).data?.holds ?? [];
  const isOld = latest?.endedAt && currentTime() - Date.parse(latest.endedAt) > OUTCOME_SHOWN_MS;
  const hold = isOld ? undefined : latest;
  if (!raise && !hold) return null;
  const actions = (
    <>
      {hold && <ReleaseButton hold={hold} />}
      {raise && <PermanentDialog raise={raise} />}
    </>
  );
  return (
    <Panel title="Raised retention" actions={actions}>
      <div className="flex flex-col gap-3">
        {hold && (
          <p role="status" className="wrap-anywhere">
            <span className="mr-1.5 font-medium">Hold</span>
            <HoldBadge hold={hold} /> <Sentence>{hold.summary}</Sentence>
            {hold.state === 'active' && hold.lastsUntil && hold.refusal === null && (
              <>
                {' '}
                It can last until <Time at={hold.lastsUntil} withZone />.
              </>
            )}
          </p>
        )}
        {raise && <RaiseDetails raise={raise} />}
      </div>
    </Panel>
  );
}
