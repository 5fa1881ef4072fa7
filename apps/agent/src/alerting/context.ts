import type { AlertDecisions, AlertingConfig, AlertPolicy, Team, TrackedAlert } from '@tideline/core';
import type { SendHttp } from '@tideline/notify';
import type { AlertStore } from '@tideline/store';
import type { Logger } from '../log';

export interface AlertingOptions {
  alerting: AlertingConfig;
  teams?: readonly Team[];
  pollIntervalMs: number;
  remedyBuysMs: number;
  publicUrl: string | null;
}

/** What a simulation puts in place of the network and of chance. */
export interface StandIns {
  http?: SendHttp;
  newId?(): string;
}

export interface AlertingContext extends StandIns {
  store: { alerts: AlertStore };
  log: Logger;
  /** Asked at each use, so that a reloaded config applies at once. */
  current(): AlertingOptions;
  /** Stands in for people's stored decisions, in a past that is being made up. */
  decide?(open: readonly TrackedAlert[], now: number): AlertDecisions;
}

export function policyOf({
  alerting,
  teams,
  pollIntervalMs,
  remedyBuysMs,
  publicUrl,
}: AlertingOptions): AlertPolicy {
  const { settings, channels, routes, fallbackChannels } = alerting;
  return { settings, channels, routes, teams, fallbackChannels, pollIntervalMs, remedyBuysMs, publicUrl };
}
