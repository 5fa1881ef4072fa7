import {
  DEFAULT_ALERT_SETTINGS,
  DEFAULT_FORECAST_SETTINGS,
  DEFAULT_RULE,
  type Line,
  SECOND,
} from '@tideline/core';
import type { LabKafka } from '@tideline/lab';
import type { ChannelName, WorldPlan } from '../plan';
import { channelsOf } from '../receivers';
import { prefixOf } from './fit-plan';
import { POLL_MS, shrunk } from './shrink';

/** As at the default interval, and not shrunk, since the machine is no faster. */
const TIMEOUT_MS = 15 * SECOND;

interface Addresses {
  broker: string;
  database: string;
  urlOf(channel: ChannelName): string;
}

/** A setting's key in the file is its name without the unit. */
function shrunkDurations(defaults: object): Record<string, string> {
  return Object.fromEntries(
    Object.entries(defaults).flatMap(([name, ms]) =>
      name.endsWith('Ms') ? [[name.slice(0, -2), `${shrunk(ms)}ms`]] : [],
    ),
  );
}

function shrunkLine({ durationMs, share }: Line): string[] {
  return [
    ...(durationMs === null ? [] : [`${shrunk(durationMs)}ms`]),
    ...(share === null ? [] : [`${100 * share}%`]),
  ];
}

/** The default settings at the world's speed. */
export function configOf(plan: WorldPlan, kafka: LabKafka, { broker, database, urlOf }: Addresses): object {
  const own = { include: [`${prefixOf(plan)}*`] };
  const cluster = {
    brokers: [broker],
    properties: kafka.settings(prefixOf(plan)).properties,
    topics: own,
    groups: own,
    logDirs: plan.segments === 'disk' ? kafka.logDirs : [],
  };
  const { warning, critical } = DEFAULT_RULE;
  return {
    interval: `${POLL_MS}ms`,
    timeout: `${TIMEOUT_MS}ms`,
    database,
    clusters: [cluster],
    forecast: shrunkDurations(DEFAULT_FORECAST_SETTINGS),
    alerts: shrunkDurations(DEFAULT_ALERT_SETTINGS),
    rules: [{ name: 'shrunk', warning: shrunkLine(warning), critical: shrunkLine(critical) }],
    ...channelsOf(plan, urlOf),
  };
}
