import {
  ALERT_KINDS,
  ALERT_STATES,
  NOTIFICATION_REASONS,
  QUIET_REASONS,
  type QuietReason,
  RESOLUTIONS,
  SEVERITIES,
  TIMELINE_ENTRY_TYPES,
} from '@tideline/core';
import { z } from 'zod';
import { remedy, retentionCut } from './advice';
import { cause } from './report';
import { activity, commit, instant, offset, optionalText, retentionLimit, team } from './scalars';

export const alertKind = z.enum(ALERT_KINDS);
export const severity = z.enum(SEVERITIES);

const quietReason = z.enum(Object.keys(QUIET_REASONS) as QuietReason[]);

export const alert = z
  .object({
    id: z.string(),
    cluster: z.string(),
    group: optionalText,
    topic: optionalText,
    kind: alertKind,
    severity,
    peakSeverity: severity,
    state: z.enum(ALERT_STATES),
    revision: z.int().describe('Goes up each time that it gets worse'),
    summary: z.string(),
    cause: cause.or(z.null()).describe('The last that was seen'),
    causeSeenAt: instant.nullable().describe('The cause still holds if this is `updatedAt`'),
    covers: z.array(alertKind).describe('The milder kinds that hold too, and that it speaks for'),
    volume: z.object({ broker: z.int(), path: z.string() }).nullable(),
    activeAt: instant,
    firedAt: instant.nullable(),
    changedKindAt: instant.nullable().describe('When it took its present kind, as when a risk became a loss'),
    updatedAt: instant,
    resolvedAt: instant.nullable(),
    resolution: z.enum(RESOLUTIONS).nullable().describe('Only `recovered` says that all is well'),
    ending: optionalText.describe('How it ended, in plain sentences'),
    deadlineAt: instant
      .nullable()
      .describe('When unread data can be deleted, the commits expire, or a volume is full'),
    expectedAt: instant.nullable(),
    limit: retentionLimit.nullable(),
    activity: activity.nullable(),
    lag: offset.nullable(),
    pages: z.boolean().describe('Whether it reaches a pager by default'),
    quietReason: quietReason.nullable().describe('Why it wakes nobody now, or did not when it ended'),
    quietExplanation: optionalText.describe('The same as a sentence'),
    idleReaders: z
      .array(z.object({ group: z.string(), topic: z.string(), deadlineAt: instant }))
      .describe(
        'The idle readers that its page named, with their deadlines as of then. They do not page again.',
      ),
    dormant: z.boolean(),
    rule: optionalText,
    labels: z.record(z.string(), z.string()),
    runbookUrl: optionalText,
    remedy: remedy.or(z.null()),
    cuts: z.array(retentionCut).describe('For a volume: shorter retentions that delete no unread data'),
    undoCommand: optionalText.describe('For a raise that was safe to undo when this was sent'),
    lossIds: z.array(z.string()),
    acknowledgement: z.object({ author: z.string(), note: z.string(), at: instant }).nullable(),
    silenceId: optionalText.describe('The silence that mutes it now'),
    brokenSilenceIds: z
      .array(z.string())
      .describe('The silences for planned work that no longer hold it back'),
    team,
  })
  .meta({ id: 'Alert' });

export const alertPeriod = alert
  .pick({ id: true, group: true, topic: true, kind: true })
  .extend({ severity: severity.describe('The worst that it had'), from: instant, to: instant.nullable() });

export const timelineEntry = z
  .object({
    at: instant,
    type: z.enum([...TIMELINE_ENTRY_TYPES, 'delivery', 'loss-closed']),
    message: z.string(),
    severity: severity.nullable(),
    commits: z.array(commit).nullable().describe("The subscription's commits at that moment"),
  })
  .meta({ id: 'TimelineEntry' });

const toldMessage = z.object({
  deliveryId: z.string(),
  channel: z.string(),
  reason: z.enum(NOTIFICATION_REASONS),
  page: z.boolean().nullable().describe('Null where the record does not show it'),
  outcome: z
    .enum(['delivered', 'waiting', 'retrying', 'refused', 'dropped'])
    .describe('`delivered` means that the service accepted it'),
  at: instant.describe('Of the latest attempt, or else when it was queued'),
  attempts: z.int(),
  error: optionalText.describe('Null once delivered'),
});

export const told = z
  .object({
    verdict: z
      .enum(['paged', 'told', 'trying', 'undelivered', 'nobody'])
      .describe(
        '`told`: a message arrived, but no page. `trying`, `undelivered`: the latest page, or else message, has reached no channel.',
      ),
    summary: z.string(),
    messages: z.array(toldMessage).describe("Oldest first; of a channel's reminders, only the latest"),
    decision: z
      .object({ author: z.string(), reason: z.string(), at: instant, until: instant.nullable() })
      .nullable()
      .describe("The silence, acknowledgement or retirement behind the alert's `quietReason`"),
    namedInAlertId: optionalText.describe('For the reason `named`: the alert whose page named this reader'),
  })
  .meta({ id: 'Told' });

export type ApiTold = z.infer<typeof told>;
export type ApiAlert = z.infer<typeof alert>;
export type ApiAlertPeriod = z.infer<typeof alertPeriod>;
export type ApiTimelineEntry = z.infer<typeof timelineEntry>;
