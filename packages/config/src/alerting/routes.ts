import { ALERT_KINDS, type Route, SEVERITIES } from '@tideline/core';
import { z } from 'zod';
import { commaList } from '../fields';
import { matcher } from './matcher';
import { labels } from './rules';

function someOf<Item>(item: z.ZodType<Item, string>): z.ZodType<Item[], string | string[]> {
  return commaList(item).refine((list) => list.length > 0, 'must not be empty');
}

export const route: z.ZodType<Route> = z
  .strictObject({
    channels: someOf(z.string()),
    match: matcher.default({}),
    labels: labels.default({}),
    severity: someOf(z.enum(SEVERITIES)).optional(),
    kind: someOf(z.enum(ALERT_KINDS)).optional(),
  })
  .transform(({ channels, match, labels, severity, kind }) => ({
    channels,
    match: { ...labels, ...match },
    severities: severity ?? null,
    kinds: kind ?? null,
  }));
