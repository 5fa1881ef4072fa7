import { isDeepStrictEqual } from 'node:util';
import {
  type AlertKind,
  ConflictError,
  DAY,
  formatInstant,
  mayCoverTeam,
  SECOND,
  type Silence,
  type TeamChoice,
  UserError,
} from '@tideline/core';
import { pageOfThose } from '../all-pages';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import type { Silence as SilenceRow } from '../generated/sqlite/client';
import { newestFirst, toPage } from '../read/page-token';
import { SILENCE_MATCH } from '../records/alerts';
import { readEach } from '../records/record';
import type { Page, PageRequest, TimeRange } from '../types/common';
import { idForRequest, optionalTime, storedTime } from './rows';

export type NewSilence = Omit<Silence, 'id' | 'expiredAt' | 'expiredBy'>;

export interface SilenceQuery extends PageRequest {
  /** False lists those in force or still to come; left out, all. */
  ended?: boolean | undefined;
  now: number;
  /** Those that can cover one of its readers. */
  team?: TeamChoice | undefined;
}

const LONGEST_SILENCE_MS = 366 * DAY;

function toSilence(row: SilenceRow): Silence {
  return {
    id: row.id,
    match: SILENCE_MATCH.read(row.match, row.id),
    kind: row.kind as AlertKind | null,
    plannedWork: row.plannedWork,
    author: fromStoredText(row.author),
    reason: fromStoredText(row.reason),
    startsAt: Number(row.startsAt),
    endsAt: Number(row.endsAt),
    createdAt: Number(row.createdAt),
    expiredAt: optionalTime(row.expiredAt),
    expiredBy: row.expiredBy && fromStoredText(row.expiredBy),
  };
}

function checkSilence({ match, kind, reason, startsAt, endsAt, createdAt }: NewSilence): void {
  if (kind === null && Object.values(match).every((pattern) => pattern === undefined)) {
    throw new UserError(
      "A silence needs a cluster, topic, group, team or kind; to silence everything, use cluster '*'.",
    );
  }
  if (Object.values(match).includes('')) throw new UserError('An empty pattern matches nothing.');
  if (reason.trim() === '') throw new UserError('A silence needs a reason.');
  if (endsAt <= startsAt) throw new UserError('A silence must end after it starts.');
  if (endsAt <= createdAt) throw new UserError('That silence would already be over.');
  if (endsAt - createdAt > LONGEST_SILENCE_MS) throw new UserError('A silence must end within a year.');
}

/** "Two hours from now" is the same request, whenever it is sent. */
function isSameRequest(a: NewSilence, b: NewSilence): boolean {
  const terms = ({ match, kind, plannedWork, reason }: NewSilence): unknown => [
    { ...match },
    kind,
    plannedWork,
    reason,
  ];
  const startsLater = ({ startsAt, createdAt }: NewSilence): boolean => startsAt > createdAt;
  const isAsLong = Math.abs(a.endsAt - a.startsAt - (b.endsAt - b.startsAt)) < SECOND;
  const isSameTime =
    a.startsAt === b.startsAt
      ? a.endsAt === b.endsAt
      : !startsLater(a) && !startsLater(b) && (isAsLong || a.endsAt === b.endsAt);
  return isSameTime && isDeepStrictEqual(terms(a), terms(b));
}

/** A request with a `requestId` makes one silence, however often it is sent. */
export async function addSilence(sql: Sql, silence: NewSilence, requestId?: string): Promise<Silence> {
  checkSilence(silence);
  const data = {
    id: idForRequest(requestId),
    match: SILENCE_MATCH.write(silence.match),
    kind: silence.kind,
    plannedWork: silence.plannedWork,
    author: toStoredText(silence.author),
    reason: toStoredText(silence.reason),
    startsAt: storedTime(silence.startsAt),
    endsAt: storedTime(silence.endsAt),
    createdAt: storedTime(silence.createdAt),
  };
  const saved = toSilence(
    await sql.prisma.silence.upsert({ where: { id: data.id }, create: data, update: { id: data.id } }),
  );
  if (requestId !== undefined && !isSameRequest(saved, silence)) {
    throw new ConflictError(
      `An earlier try was saved with other values, as a silence until ${formatInstant(saved.endsAt)}. End that one, and make a new one.`,
    );
  }
  return saved;
}

/** One that has already ended stays as it is. Null if there is no such silence. */
export async function expireSilence(
  sql: Sql,
  id: string,
  author: string,
  at: number,
): Promise<Silence | null> {
  const where = { id: toStoredText(id) };
  await sql.prisma.silence.updateMany({
    where: { ...where, ...notEnded(at) },
    data: { expiredAt: storedTime(at), expiredBy: toStoredText(author) },
  });
  return readSilence(sql, id);
}

function notEnded(now: number): { expiredAt: null; endsAt: { gt: bigint } } {
  return { expiredAt: null, endsAt: { gt: storedTime(now) } };
}

export async function readSilence(sql: Sql, id: string): Promise<Silence | null> {
  const row = await sql.prisma.silence.findUnique({ where: { id: toStoredText(id) } });
  return row && toSilence(row);
}

export async function listSilences(sql: Sql, { team, ...query }: SilenceQuery): Promise<Page<Silence>> {
  if (team)
    return pageOfThose(
      (silence) => mayCoverTeam(team, silence),
      query,
      (page) => listSilences(sql, { ...query, ...page }),
    );
  const { after, orderBy, take } = newestFirst('createdAt', query);
  const state = query.ended ? { NOT: notEnded(query.now) } : notEnded(query.now);
  const where = { OR: after, ...(query.ended !== undefined && state) };
  return toPage(
    await sql.prisma.silence.findMany({ where, orderBy, take }),
    query.limit,
    'createdAt',
    toSilence,
  );
}

/** Those that were in force at some time in the range, oldest first. */
export async function silencesDuring(sql: Sql, { from, to }: TimeRange): Promise<Silence[]> {
  const rows = await sql.prisma.silence.findMany({
    where: {
      startsAt: { lte: storedTime(to) },
      endsAt: { gt: storedTime(from) },
      OR: [{ expiredAt: null }, { expiredAt: { gt: storedTime(from) } }],
    },
    orderBy: [{ createdAt: 'asc' }, { id: 'asc' }],
  });
  return readEach(rows, toSilence);
}
