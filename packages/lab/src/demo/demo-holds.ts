import type { HoldSettings } from '@tideline/core';
import { DAY } from '@tideline/core';

/** Both demos let Tideline hold one topic. */
export const DEMO_HOLDS: HoldSettings = {
  commandConfig: null,
  properties: {},
  topics: ['invoices'],
  automatic: true,
  maxRetentionMs: 3 * DAY,
  // The real demo's broker shares a disk with whatever else is on the machine.
  maxDiskUsed: 0.99,
};
