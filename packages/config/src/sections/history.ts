import { DAY, DEFAULT_HISTORY_SETTINGS as defaults, type HistorySettings, HOUR } from '@tideline/core';
import { z } from 'zod';
import { bytes, duration } from '../fields';

export const historySection: z.ZodType<HistorySettings> = z
  .strictObject({
    detail: duration(HOUR).default(defaults.detailMs).describe('How long every sample is kept'),
    hourly: duration(DAY).default(defaults.hourlyMs).describe('How long hourly roll-ups are kept'),
    daily: duration(DAY).default(defaults.dailyMs).describe('How long daily roll-ups are kept'),
    maxSize: bytes()
      .refine((size) => size >= 1024 * 1024, 'must be at least 1MiB')
      .optional()
      .describe("A cap on the database's size; the oldest samples go first"),
  })
  .transform(({ detail, hourly, daily, maxSize }) => ({
    detailMs: detail,
    hourlyMs: hourly,
    dailyMs: daily,
    maxBytes: maxSize ?? null,
  }))
  .prefault({});
