import {
  ACTIVITIES,
  ALERT_KINDS,
  ALERT_STATES,
  type Matcher,
  NOTIFICATION_REASONS,
  type Notification,
  QUIET_REASONS,
  type QuietReason,
  RESOLUTIONS,
  SEVERITIES,
  type TimelineEntry,
  type TrackedAlert,
  UserError,
} from '@tideline/core';
import { z } from 'zod';
import { alertFromFormat1, notificationFromFormat1 } from './alerts-format-1';
import { cause, causeKind } from './current';
import { certainty } from './history';
import {
  checker,
  flag,
  json,
  labels,
  limit,
  number,
  numberOrNull,
  numberOrUnlimited,
  record,
  type StoredRecord,
  text,
  textOrNull,
} from './record';

/** Raise it where a default cannot stand in for what older rows lack. */
const FORMAT = 2;

const kind = z.enum(ALERT_KINDS);
const severity = z.enum(SEVERITIES);
const quietReason = z
  .enum(Object.keys(QUIET_REASONS) as QuietReason[])
  .nullable()
  .default(null);

const remedy = z.object({
  buysMs: number,
  changes: z.array(z.object({ setting: limit, from: numberOrUnlimited, to: number })),
  command: text,
  repositoryLines: textOrNull.default(null),
  diskCost: z
    .array(z.object({ broker: number, extraBytes: number, freeBytes: numberOrNull, fits: flag.nullable() }))
    .nullable(),
  undo: z.object({ command: text, safeWhen: text }),
  notes: z.array(text),
});

const alert = {
  id: text,
  cluster: text,
  group: textOrNull,
  topic: textOrNull,
  volume: z.object({ broker: number, path: text }).nullable(),
  summary: text,
  deadlineAt: numberOrNull,
  expectedAt: numberOrNull,
  limit: limit.nullable(),
  activity: z.enum(ACTIVITIES).nullable(),
  lag: textOrNull,
  lagAgeMs: numberOrNull,
  remedy: remedy.nullable(),
  cuts: z.array(z.object({ topic: text, retentionMs: number, bytesSaved: numberOrNull, command: text })),
  undoCommand: textOrNull.default(null),
  rule: textOrNull,
  labels,
  runbookUrl: textOrNull,
  dormant: flag,
  kind,
  severity,
  peakSeverity: severity,
  state: z.enum(ALERT_STATES),
  activeAt: number,
  firedAt: numberOrNull,
  changedKindAt: numberOrNull.default(null),
  worsenedAt: number,
  updatedAt: number,
  resolvedAt: numberOrNull,
  resolution: z.enum(RESOLUTIONS).nullable(),
  ending: textOrNull.default(null),
  cause,
  causeSeenAt: numberOrNull.default(null),
  covers: z.array(kind).default([]),
  stalledSince: numberOrNull.default(null),
  revision: number,
  pages: flag,
  quietReason,
  idleReaders: z.array(z.object({ group: text, topic: text, deadlineAt: number })).default([]),
  losses: z.array(z.object({ id: text, offsets: text, certainty })),
  acknowledgement: z
    .object({ alertId: text, revision: number, author: text, note: text, at: number })
    .nullable(),
  silenceId: textOrNull,
  brokenSilenceIds: z.array(text),
};

const notice = z.object({
  channel: text,
  at: number,
  revision: number,
  kind,
  severity,
  pages: flag,
  acknowledged: flag,
  incidents: z.array(
    z.object({ key: text, scope: z.enum(['group', 'cluster']), severity, openedAt: number }),
  ),
});

const trackedAlert = z.toZod<TrackedAlert>()(
  z.object({
    ...alert,
    key: text,
    exemption: quietReason,
    callsRoll: flag.default(false),
    pageRevision: number.default(0),
    toldDeadlineAt: numberOrNull.default(null),
    doubted: flag.default(false),
    seenPartitions: z.array(number).default([]),
    lost: z
      .object({ summary: text, partitions: z.array(number) })
      .nullable()
      .default(null),
    recovering: flag,
    blindness: z.object({ failedPolls: number, partsSince: z.array(z.tuple([text, number])) }).nullable(),
    causeKinds: z.array(causeKind).default([]),
    notices: z.array(notice),
  }),
);

const previous = z.object({ kind, severity, pages: flag }).nullable();

const notification = z.toZod<Notification>()(
  z.object({
    id: text,
    channel: text,
    cluster: textOrNull,
    reason: z.enum(NOTIFICATION_REASONS),
    createdAt: number,
    title: text,
    link: textOrNull,
    alerts: z.array(z.object({ ...alert, link: textOrNull, previous })),
    alertIds: z.array(text),
    incidentKey: textOrNull,
    report: z
      .object({
        id: text,
        team: textOrNull,
        summary: text,
        sections: z.array(z.object({ heading: text, note: text, lines: z.array(text), total: number })),
      })
      .optional(),
  }),
);

const checkEnvelope = checker(z.tuple([number, z.unknown()]));

/** `[FORMAT, VALUE]` in JSON. */
function versioned<Value>(
  table: string,
  shape: z.ZodType<Value>,
  fromFormat1: (value: Value) => Value,
): StoredRecord<Value, string> {
  const check = checker(shape);
  function decode(stored: string): Value {
    const [format, value] = checkEnvelope(JSON.parse(stored));
    if (format > FORMAT) throw new UserError('The alerts in this database were written by a newer Tideline.');
    return format === 1 ? fromFormat1(check(value)) : check(value);
  }
  return record(table, (value) => JSON.stringify([FORMAT, value]), decode);
}

export const ALERT = versioned('Alert', trackedAlert, alertFromFormat1);
export const NOTIFICATION = versioned('Notification', notification, notificationFromFormat1);

const matcher = z.toZod<Matcher>()(z.record(text, z.union([text, z.array(text)]).optional()));
export const SILENCE_MATCH = json('Silence', matcher);
export const RETIREMENT_MATCH = json('Retirement', matcher);

const checkCommits = checker(z.array(z.tuple([number, text.regex(/^-?\d+$/)])));
export const TIMELINE_COMMITS = record<NonNullable<TimelineEntry['commits']>, string>(
  'AlertTimelineEntry',
  (commits) => JSON.stringify(commits.map(({ partition, offset }) => [partition, String(offset)])),
  (stored) =>
    checkCommits(JSON.parse(stored)).map(([partition, offset]) => ({ partition, offset: BigInt(offset) })),
);
