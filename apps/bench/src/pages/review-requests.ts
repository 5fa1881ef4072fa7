import { CHOSEN_TEAM } from '../teams/forty-teams';

const BY_TEAM = [
  ['review, outages', '/review/outages?limit=10'],
  ['review, readers', '/review/readers?limit=10&survivesWeekend=no,unknown'],
  ['review, topics', '/review/topics?limit=15'],
  ['review, storage', '/review/teams?limit=10'],
  ['weekly report', '/weekly-report?'],
  ['trends', '/trends?period=7d'],
  ['trends, groups', '/trends/groups?limit=10'],
  ['trends, topics', '/trends/topics?limit=10'],
  ['storage, volumes', '/volumes?'],
  ['storage, topics', '/topics?limit=20&sort=growth'],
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
