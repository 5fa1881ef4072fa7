import { type AlertSettings, DEFAULT_ALERT_SETTINGS as DEFAULTS, SECOND } from '@tideline/core';
import { z } from 'zod';
import { duration, percentage } from '../fields';

export const alertsSection: z.ZodType<AlertSettings> = z
  .strictObject({
    pending: duration().default(DEFAULTS.pendingMs),
    groupWait: duration().default(DEFAULTS.groupWaitMs),
    repeat: duration(SECOND).default(DEFAULTS.repeatMs),
    stormGroups: z.int().min(1).default(DEFAULTS.stormGroups),
    stormWindow: duration(SECOND).default(DEFAULTS.stormWindowMs),
    commitExpiryWarning: duration().default(DEFAULTS.commitExpiryWarningMs),
    volumeWarning: duration().default(DEFAULTS.volumeWarningMs),
    volumeCritical: duration().default(DEFAULTS.volumeCriticalMs),
    volumeCriticalUsed: percentage.default(DEFAULTS.volumeCriticalUsed),
    blindPolls: z.int().min(1).default(DEFAULTS.blindPolls),
    blindPart: duration().default(DEFAULTS.blindPartMs),
  })
  .transform((given) => ({
    pendingMs: given.pending,
    groupWaitMs: given.groupWait,
    repeatMs: given.repeat,
    stormGroups: given.stormGroups,
    stormWindowMs: given.stormWindow,
    commitExpiryWarningMs: given.commitExpiryWarning,
    volumeWarningMs: given.volumeWarning,
    volumeCriticalMs: given.volumeCritical,
    volumeCriticalUsed: given.volumeCriticalUsed,
    blindPolls: given.blindPolls,
    blindPartMs: given.blindPart,
  }))
  .prefault({});
