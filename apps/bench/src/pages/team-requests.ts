import { CHOSEN_TEAM } from '../teams/forty-teams';

const PAGES = [
  ['overview', '/overview?'],
  ['overview list', '/subscriptions?dormant=false&retired=false&limit=50'],
  ['search with *', '/subscriptions?q=*-group-1*&limit=50'],
  ['open alerts', '/alerts?state=firing&limit=20'],
  ['past alerts', '/alerts?state=resolved&limit=20'],
  ['losses', '/loss-incidents?limit=20'],
  ['silences', '/silences?limit=10'],
  ['topics', '/topics?limit=20'],
  ['coverage', '/topics/uncovered?limit=20'],
  ['trends chart, 7d', '/trends?period=7d'],
];

/** What no team owns is over half of everything, and so the largest choice. */
export function teamRequests(): [string, string][] {
  return [
    ['/healthz', '/healthz'],
    ...[CHOSEN_TEAM, 'unowned'].flatMap((team) =>
      PAGES.map(([name, path]): [string, string] => [`${name}, ${team}`, `/api/v1${path}&team=${team}`]),
    ),
  ];
}
