import { CHOSEN_TEAM } from '../teams/forty-teams';
import { BULK } from './plan';

const BY_TEAM = [
  ['review, outages', '/review/outages?limit=10'],
  ['review, readers', '/review/readers?limit=10&survivesWeekend=no,unknown'],
  ['review, topics', '/review/topics?limit=15'],
  ['review, storage', '/review/teams?limit=10'],
  ['weekly report', '/weekly-report?'],
  ...['7d', '90d'].flatMap((period) => [
    [`trends, ${period}`, `/trends?period=${period}`],
    [`trends, groups, ${period}`, `/trends/groups?limit=10&period=${period}`],
  ]),
  ['trends, topics', '/trends/topics?limit=10&period=90d'],
  ['trends, near misses', '/trends/near-misses?limit=10&period=90d'],
  ['storage, volumes', '/volumes?'],
  ['storage, one volume', `/volume/topics?cluster=${BULK.cluster}&broker=1&path=/var/lib/kafka/data&limit=6`],
  ['storage, topics by growth', '/topics?limit=20&sort=growth'],
  ['storage, topics by saving', '/topics?limit=20&sort=savings'],
];

export function reviewRequests(): [string, string][] {
  return [
    ['/healthz', '/healthz'],
    ['review, volumes', '/api/v1/review/clusters'],
    ...BY_TEAM.flatMap(([name, path]): [string, string][] => [
      [`${name}`, `/api/v1${path}`],
      [`${name}, one team`, `/api/v1${path}&team=${CHOSEN_TEAM}`],
    ]),
  ];
}
