import { DAY } from '@tideline/core';

export const LIMITS = {
  bodyBytes: 64 * 1024,
  pageSize: 1000,
  csvRows: 100_000,
  /** Kafka's own limit on a group id. */
  nameLength: 32_767,
  readerNameLength: 200,
  /** In one push. */
  pushedPositions: 1000,
  /** Twice the longest history that is kept by default, so that a chart can zoom out past it. */
  rangeMs: 4 * 366 * DAY,
  points: 2000,
  chartPartitions: 16,
  /** How long a planned stop, a remedy or an outage allowance may be. */
  planMs: 366 * DAY,
  /** The JSON of one MCP tool's reply: some thousands of a model's tokens. */
  mcpReplyBytes: 24 * 1024,
} as const;
