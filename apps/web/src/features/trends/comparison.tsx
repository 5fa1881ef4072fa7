import type { ApiTrends } from '@tideline/api';
import { formatCount } from '@tideline/core';
import type { ReactNode } from 'react';
import { formatSeconds } from '../../format/numbers';
import { Figure, FiguresPanel } from '../../ui/facts';
import { show } from '../../ui/values';

type Period = ApiTrends['current'];

interface Measure {
  label: string;
  figure(period: Period): ReactNode;
  /** What the figure leaves out, if anything. */
  lacks(period: Period): string | false;
}

const unwatched = ({ partial, watchedSeconds }: Period): string | false =>
  partial &&
  (watchedSeconds > 0 ? `only ${formatSeconds(watchedSeconds)} watched` : 'not all clusters watched');

const MEASURES: Measure[] = [
  { label: 'Stored, one copy', figure: (period) => show.bytes(period.sizeBytes), lacks: () => false },
  {
    label: 'Growth',
    figure: (period) => show.growth(period.growthBytes),
    lacks: (period) =>
      period.growthBytes !== null &&
      (period.topicsWithoutGrowth > 0
        ? `without ${formatCount(period.topicsWithoutGrowth, 'topic')}`
        : unwatched(period)),
  },
  { label: 'Alerts', figure: (period) => show.count(period.alerts), lacks: unwatched },
  { label: 'Near misses', figure: (period) => show.count(period.nearMisses), lacks: unwatched },
  { label: 'Losses', figure: (period) => show.count(period.losses), lacks: unwatched },
  { label: 'Offsets lost', figure: (period) => show.count(period.lost), lacks: unwatched },
];

function Note({ measure: { figure, lacks }, trends }: { measure: Measure; trends: ApiTrends }): ReactNode {
  const { current, previous } = trends;
  return (
    <>
      {lacks(current) && <div className="text-warning">{lacks(current)}</div>}
      {previous.daysWithHistory === 0 ? (
        'no history before'
      ) : (
        <>
          {figure(previous)} the period before
          {lacks(previous) && <span className="text-warning"> ({lacks(previous)})</span>}
        </>
      )}
    </>
  );
}

export function Comparison({ trends }: { trends: ApiTrends }): ReactNode {
  const { current } = trends;
  // A period that nobody watched had an unknown number of alerts, not none.
  const isWatched = current.daysWithHistory > 0;
  return (
    <FiguresPanel>
      {MEASURES.map((measure) => (
        <Figure key={measure.label} label={measure.label} note={<Note measure={measure} trends={trends} />}>
          {isWatched ? measure.figure(current) : show.count(null)}
        </Figure>
      ))}
    </FiguresPanel>
  );
}
