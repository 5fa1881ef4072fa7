import type { ApiOverview } from '@tideline/api';
import type { Status } from '@tideline/core';
import { formatCount, notCheckedClause, printable, UNOWNED } from '@tideline/core';
import { formatWhole } from '../../format/numbers';
import type { Tone } from '../../ui/tone';

export interface Verdict {
  tone: Tone;
  headline: string;
  detail: string;
}

function attention(overview: ApiOverview): Verdict {
  const count = (status: Status): number => overview.counts[status] + overview.dormantCounts[status];
  const [lost, critical, warning] = [count('lost'), count('critical'), count('warning')];
  const { stalled } = overview;
  const have = (number: number): string =>
    `${formatCount(number, 'subscription')} ${number === 1 ? 'has' : 'have'}`;
  const are = (number: number): string =>
    `${formatCount(number, 'subscription')} ${number === 1 ? 'is' : 'are'}`;
  const dormant =
    overview.dormantCounts.lost + overview.dormantCounts.critical + overview.dormantCounts.warning;
  const detail = (...parts: (string | false)[]): string =>
    [
      ...parts,
      dormant > 0 && `${formatWhole(dormant)} of these ${dormant === 1 ? 'is' : 'are'} dormant.`,
      stalled > 0 && `${have(stalled)} stalled, with time to spare.`,
    ]
      .filter(Boolean)
      .join(' ');
  const warned =
    warning > 0 && `${formatWhole(warning)} more ${warning === 1 ? 'is' : 'are'} under the warning line.`;

  // What can still be saved comes before what is already gone.
  if (critical > 0) {
    return {
      tone: 'critical',
      headline: `${are(critical)} about to lose data`,
      detail: detail(lost > 0 && `${have(lost)} lost data already.`, warned),
    };
  }
  if (lost > 0) return { tone: 'lost', headline: `${have(lost)} lost data`, detail: detail(warned) };
  if (warning > 0)
    return {
      tone: 'warning',
      headline: `${are(warning)} running out of time`,
      detail: detail('None is critical yet.'),
    };
  if (stalled > 0)
    return {
      tone: 'warning',
      headline: `${have(stalled)} stalled`,
      detail: 'No subscription that Tideline guards is near its limit yet.',
    };
  const open =
    overview.openAlerts > 0
      ? formatCount(overview.openAlerts, 'open alert')
      : formatCount(overview.openLosses, 'open loss', 'open losses');
  return {
    tone: 'warning',
    headline: open,
    detail: 'No subscription that Tideline guards is near its limit now.',
  };
}

function noReaders(team: string | undefined): string {
  if (team === undefined) return 'No group has committed an offset yet';
  return team === UNOWNED ? 'Every reader has a team' : `Team ${team} has no reader that Tideline knows`;
}

export function verdictOf(overview: ApiOverview, outdated: boolean, team?: string): Verdict {
  if (outdated) {
    return {
      tone: 'unknown',
      headline: 'Cannot tell',
      detail: 'This page has no current answer from Tideline. The figures are the last known.',
    };
  }
  if (overview.verdict === 'attention' && overview.clusters.some((cluster) => cluster.freshness === 'fresh'))
    return attention(overview);
  if (overview.verdict !== 'all-clear') {
    const unknown = overview.counts.unknown + overview.dormantCounts.unknown;
    const detail =
      unknown > 0
        ? `${formatCount(unknown, 'subscription')} could not be assessed.`
        : 'There is no fresh sample of everything.';
    return { tone: 'unknown', headline: 'Cannot tell', detail };
  }
  const watched = [overview.counts, overview.dormantCounts]
    .flatMap(Object.values)
    .reduce((sum: number, count: number) => sum + count, 0);
  const detail = `${formatCount(watched, 'subscription')} on ${formatCount(overview.clusters.length, 'cluster')}, and none is about to lose data`;
  const finding = watched > 0 ? detail : noReaders(team);
  return {
    tone: 'ok',
    headline: overview.notChecked.length > 0 ? 'All clear, as far as checked' : 'All clear',
    detail: printable(`${finding}${notCheckedClause(overview.notChecked)}.`),
  };
}
