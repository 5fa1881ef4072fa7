import { DEFAULT_RULE, type Line, parseDuration, type Rule, SECOND } from '@tideline/core';
import { z } from 'zod';
import { duration, httpUrl, refuse, refuseRepeatedNames } from '../fields';
import { matcher } from './matcher';

const LINE_FORMS = 'write a duration (6h), a share of the window (20%), or both for the smaller ([6h, 20%])';

const line: z.ZodType<Line, string | string[]> = z
  .union([z.string(), z.array(z.string()).min(1)], { error: LINE_FORMS })
  .transform((given, context) => {
    const read: Line = { durationMs: null, share: null };
    for (const text of [given].flat()) {
      const percent = /^(\d{1,3}(?:\.\d{1,6})?) ?%$/.exec(text.trim())?.[1];
      const field = percent === undefined ? 'durationMs' : 'share';
      const value = percent === undefined ? parseDuration(text) : Number(percent) / 100;
      if (value === null) return refuse(context, `"${text}" is not a line; ${LINE_FORMS}`);
      if (field === 'share' && value >= 1) return refuse(context, 'a share must be under 100%');
      if (read[field] !== null) return refuse(context, 'give at most one duration and one share');
      read[field] = value;
    }
    return read;
  });

/** Labels go to Alertmanager beside these, which identify the alert. */
const RESERVED_LABELS = [
  'alertname',
  'alert_id',
  'severity',
  'page',
  'cluster',
  'group',
  'topic',
  'broker',
  'path',
];

export const labels = z.record(z.string(), z.string()).superRefine((given, context) => {
  for (const name of Object.keys(given)) {
    const refusal = { code: 'custom' as const, path: [name] };
    if (!/^[a-zA-Z]\w*$/.test(name)) {
      context.addIssue({
        ...refusal,
        message: 'a label is named with letters, digits and _, and starts with a letter',
      });
    } else if (RESERVED_LABELS.includes(name)) {
      context.addIssue({ ...refusal, message: 'Tideline sets this label itself; choose another name' });
    }
  }
});

function isAbove(critical: Line, warning: Line): boolean {
  const parts = (['durationMs', 'share'] as const).filter((part) => critical[part] !== null);
  return parts.every((part) => (critical[part] ?? 0) > (warning[part] ?? Infinity));
}

const STALLED_FOR_FORMS = 'write a duration of a second or more, such as 15m, or off';

/** Tools that rewrite YAML 1.1 turn `off` into `false`. */
const stalledFor = z
  .union([z.string(), z.literal(false)], { error: STALLED_FOR_FORMS })
  .transform((given, context) => {
    if (given === false || given.trim().toLowerCase() === 'off') return null;
    const ms = parseDuration(given) ?? 0;
    return ms >= SECOND ? ms : refuse(context, STALLED_FOR_FORMS);
  });

const rule: z.ZodType<Rule> = z
  .strictObject({
    name: z.string().min(1).max(100),
    match: matcher.default({}),
    warning: line.optional().describe('Warn when the time left is under this; [3d, 50%] by default'),
    critical: line
      .optional()
      .describe('Turn critical when the time left is under this; [6h, 20%] by default'),
    labels: labels
      .default({})
      .describe('Shown in messages and matched by routes; every rule that matches adds its own'),
    runbook: httpUrl().optional(),
    pageDormant: z.boolean().default(false).describe('Let a dormant subscription reach a pager'),
    stalledFor: stalledFor
      .optional()
      .describe(
        'Report a reader with unread records and no progress after this long, or off; 15m by default',
      ),
    maxLagAge: duration(SECOND)
      .optional()
      .describe('Report a reader whose oldest unread record is older than this'),
    pageStalled: z.boolean().default(false).describe('Page for a stall'),
    pageLagAge: z.boolean().default(false).describe('Page for a lag older than maxLagAge'),
  })
  .refine(({ warning, critical }) => !warning || !critical || !isAbove(critical, warning), {
    path: ['critical'],
    error: 'must not be above the warning line: a line is the time left, so critical is the smaller',
  })
  .refine(({ pageStalled, stalledFor }) => !pageStalled || stalledFor !== null, {
    path: ['pageStalled'],
    error: 'has no effect while stalledFor is off',
  })
  .refine(({ pageLagAge, maxLagAge }) => !pageLagAge || maxLagAge !== undefined, {
    path: ['pageLagAge'],
    error: 'needs maxLagAge',
  })
  .transform(
    ({ runbook, warning, critical, stalledFor = DEFAULT_RULE.stalledForMs, maxLagAge = null, ...rest }) => ({
      ...rest,
      stalledForMs: stalledFor,
      maxLagAgeMs: maxLagAge,
      warning: warning ?? DEFAULT_RULE.warning,
      critical: critical ?? DEFAULT_RULE.critical,
      runbookUrl: runbook ?? null,
    }),
  );

export const rulesSection = z
  .array(rule)
  .superRefine(refuseRepeatedNames)
  .default([])
  .describe('The first rule that matches a subscription applies to it');
