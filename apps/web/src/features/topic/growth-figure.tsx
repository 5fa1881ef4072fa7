import type { ReactNode } from 'react';
import { useApi } from '../../client/use-api';
import { Time } from '../../time/time';
import { useRange } from '../../time/use-range';
import { Figure } from '../../ui/facts';
import { show } from '../../ui/values';

/** The topic's own row of Trends, over the page's time range. */
export function GrowthFigure({ cluster, topic }: { cluster: string; topic: string }): ReactNode {
  const row = useApi('/trends/topics', { cluster, topic, ...useRange().range }).data?.topics[0];
  const { growthBytes = null, growthBytesPerDay = null, growthSince = null } = row ?? {};
  const note = (
    <>
      {growthBytesPerDay !== null && <>{show.byteChange(growthBytesPerDay)} a day </>}
      {growthSince === null ? (
        'in this range'
      ) : (
        <>
          since <Time at={growthSince} />
        </>
      )}
    </>
  );
  return (
    <Figure label="Growth" note={growthBytes === null ? row && 'needs a longer range or history' : note}>
      {show.growth(growthBytes)}
    </Figure>
  );
}
