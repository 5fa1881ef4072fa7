const TEAMS = 40;
const CHOSEN = 'team-17';

/** Each team owns the names that end in its two digits, and the rest are unowned. */
export const TEAMS_CONFIG = {
  teams: Array.from({ length: TEAMS }, (_, index) => {
    const digits = String(index).padStart(2, '0');
    return { name: `team-${digits}`, groups: [`load-group-*${digits}`], topics: [`load-topic-*${digits}`] };
  }),
};

const BY_TEAM = [
  ['review, outages', '/review/outages?limit=10'],
  ['review, readers', '/review/readers?limit=10&survivesWeekend=no,unknown'],
  ['review, topics', '/review/topics?limit=15'],
  ['review, storage', '/review/teams?limit=10'],
  ['weekly report', '/weekly-report?'],
];

export function reviewRequests(): [string, string][] {
  return [
    ['/healthz', '/healthz'],
    ['review, volumes', '/api/v1/review/clusters'],
    ...BY_TEAM.flatMap(([name, path]): [string, string][] => [
      [`${name}`, `/api/v1${path}`],
      [`${name}, one team`, `/api/v1${path}&team=${CHOSEN}`],
    ]),
  ];
}
