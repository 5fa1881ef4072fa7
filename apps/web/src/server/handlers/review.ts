import {
  parseWeeklyReport,
  presentClusterOutlook,
  presentOutageTotals,
  presentReaderOutage,
  presentTopicReview,
  presentWeeklyReport,
  toSeconds,
} from '@tideline/api';
import {
  outagesByTeam,
  outageTotals,
  readerOutages,
  storageByTeam,
  storageTotals,
  WEEK,
} from '@tideline/core';
import { namesHold, type ReviewScope, readWeeklyReport, searchWords } from '@tideline/store';
import { found, quoted } from '../http/errors';
import { type Position, pageEnd, pageOf } from '../reads/paging';
import { checkedRange, presentRange } from '../reads/range';
import { chosenTeam } from '../reads/team';
import type { Answer, Call, CallOf } from './handler';

function scopeOf(
  call: Call<{ cluster?: string | undefined; team?: string | undefined }, unknown>,
): ReviewScope {
  return { now: call.now, teams: call.config.teams, team: chosenTeam(call), cluster: call.query.cluster };
}

/** The teams that get a row even with nothing of their own. */
function teamsIn({ team, teams }: ReviewScope): (string | null)[] {
  return team ? [team.name] : teams.map(({ name }) => name);
}

/** `own` is the direction in which the rows come. */
function inOrder<Row>(
  rows: Row[],
  query: Position & { dir?: string | undefined },
  own: 'asc' | 'desc',
): Row[] {
  return pageOf((query.dir ?? own) === own ? rows : rows.toReversed(), query);
}

export async function listTeamOutages(call: CallOf<'listTeamOutages'>): Answer<'listTeamOutages'> {
  const { store, query } = call;
  const scope = scopeOf(call);
  const figures = await store.review.readers(scope);
  const readers = readerOutages(figures);
  const rows = outagesByTeam(readers, teamsIn(scope));
  return {
    teams: inOrder(rows, query, 'asc').map((row) => ({ team: row.team, ...presentOutageTotals(row) })),
    all: presentOutageTotals(outageTotals(readers)),
    notChecked: await store.review.notChecked(scope, figures),
    ...pageEnd(query, rows.length),
  };
}

export async function listReaderOutages(call: CallOf<'listReaderOutages'>): Answer<'listReaderOutages'> {
  const { store, query } = call;
  const words = searchWords(query.q);
  const rows = readerOutages(await store.review.readers(scopeOf(call))).filter(
    ({ cluster, group, topic, survivesWeekend }) =>
      (query.survivesWeekend?.includes(survivesWeekend) ?? true) &&
      (words.length === 0 || namesHold(words, [cluster, group, topic])),
  );
  return { readers: inOrder(rows, query, 'asc').map(presentReaderOutage), ...pageEnd(query, rows.length) };
}

export async function listTopicReviews(call: CallOf<'listTopicReviews'>): Answer<'listTopicReviews'> {
  const { store, query } = call;
  const all = await store.review.topics({ ...scopeOf(call), search: query.q }, query.outage);
  const rows = all.filter(({ advice }) => query.change?.includes(advice.change) ?? true);
  return {
    topics: inOrder(rows, query, 'desc').map(presentTopicReview),
    outageSeconds: toSeconds(query.outage),
    ...pageEnd(query, rows.length),
  };
}

export async function listTeamStorage(call: CallOf<'listTeamStorage'>): Answer<'listTeamStorage'> {
  const { store, query, now } = call;
  const scope = scopeOf(call);
  const period = checkedRange({ from: query.from, to: now });
  const topics = await store.review.topics(scope, query.outage);
  const grown = await store.review.grown(scope, period);
  const rows = storageByTeam(topics, grown, teamsIn(scope));
  return {
    teams: inOrder(rows, query, 'desc'),
    all: storageTotals(topics, grown),
    ...presentRange(period),
    ...pageEnd(query, rows.length),
  };
}

export async function listClusterOutlooks(
  call: CallOf<'listClusterOutlooks'>,
): Answer<'listClusterOutlooks'> {
  const rows = await call.store.review.clusters(scopeOf(call));
  return {
    clusters: inOrder(rows, call.query, 'asc').map(presentClusterOutlook),
    ...pageEnd(call.query, rows.length),
  };
}

export async function getWeeklyReport(call: CallOf<'getWeeklyReport'>): Answer<'getWeeklyReport'> {
  return presentWeeklyReport(await readWeeklyReport(call.store, scopeOf(call), call.now - WEEK));
}

export async function getSentReport({ store, id }: CallOf<'getSentReport'>): Answer<'getSentReport'> {
  return parseWeeklyReport(found(await store.sentReports.read(id), `report ${quoted(id)}`));
}
