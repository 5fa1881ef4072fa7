import type { Matcher } from '../model/labels';
import type { Team } from '../model/team';
import { DAY, HOUR, MINUTE, SECOND } from '../text/duration';
import type { Severity } from './alert';
import type { Channel, ChannelSummary } from './channel';
import type { AlertKind } from './kinds';

export interface AlertSettings {
  /** How long a warning is pending, at most. */
  pendingMs: number;
  /** How long a firing warning waits for others to share its message, at most. */
  groupWaitMs: number;
  /** Between reminders of an alert that nobody has acknowledged. */
  repeatMs: number;
  /** More groups than this, paged within `stormWindowMs`, make one incident for the cluster. */
  stormGroups: number;
  stormWindowMs: number;
  commitExpiryWarningMs: number;
  volumeWarningMs: number;
  volumeCriticalMs: number;
  volumeCriticalUsed: number;
  /** Failed polls in a row that make a cluster blind. */
  blindPolls: number;
  /** How long a part of a cluster may be out of sight. */
  blindPartMs: number;
}

export const DEFAULT_ALERT_SETTINGS: AlertSettings = {
  pendingMs: 2 * MINUTE,
  groupWaitMs: 30 * SECOND,
  repeatMs: 4 * HOUR,
  stormGroups: 10,
  stormWindowMs: 5 * MINUTE,
  commitExpiryWarningMs: DAY,
  volumeWarningMs: DAY,
  volumeCriticalMs: 4 * HOUR,
  volumeCriticalUsed: 0.9,
  blindPolls: 3,
  blindPartMs: 10 * MINUTE,
};

/** Every route that matches applies. A channel that no route or team names gets every alert. */
export interface Route {
  channels: string[];
  match: Matcher;
  /** Null takes any. */
  severities: Severity[] | null;
  kinds: AlertKind[] | null;
}

export interface Heartbeat {
  url: string;
  everyMs: number;
  proxy: string | null;
}

/** The config's sections on alerting, checked and complete. */
export interface AlertingConfig {
  settings: AlertSettings;
  channels: Channel[];
  routes: Route[];
  /** For a page that no route takes. Null leaves the choice to `fallbackChannelsOf`; empty turns it off. */
  fallbackChannels: string[] | null;
  heartbeat: Heartbeat | null;
}

/** Everything beside the assessment and people's decisions that decides what is sent. */
export interface AlertPolicy {
  settings: AlertSettings;
  channels: readonly ChannelSummary[];
  routes: readonly Route[];
  teams?: readonly Team[];
  fallbackChannels: readonly string[] | null;
  pollIntervalMs: number;
  remedyBuysMs: number;
  /** Where people reach the dashboard; null leaves links out. */
  publicUrl: string | null;
}
