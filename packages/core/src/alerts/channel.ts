/** What planning needs to know of a type of channel. */
export interface ChannelTraits {
  /**
   * - `messages`: each stands alone, so Tideline groups them and reminds.
   * - `incidents`: it keeps incidents, and an update to one wakes nobody.
   * - `states`: it groups and repeats by itself, and ends an alert that is not restated.
   */
  takes: 'messages' | 'incidents' | 'states';
  /** Programs get every alert, and people the worst ones. */
  readBy: 'people' | 'programs';
}

const CHAT: ChannelTraits = { takes: 'messages', readBy: 'people' };

export const CHANNEL_TRAITS = {
  webhook: { takes: 'messages', readBy: 'programs' },
  slack: CHAT,
  teams: CHAT,
  telegram: CHAT,
  email: CHAT,
  pagerduty: { takes: 'incidents', readBy: 'people' },
  alertmanager: { takes: 'states', readBy: 'programs' },
} satisfies Record<string, ChannelTraits>;

export type ChannelType = keyof typeof CHANNEL_TRAITS;

/** Planning treats types that take the same alike, so any of them stands in for a channel whose type is not known. */
export function typeThatTakes(takes: ChannelTraits['takes']): ChannelType {
  const types = Object.keys(CHANNEL_TRAITS) as ChannelType[];
  return types.find((type) => CHANNEL_TRAITS[type].takes === takes) ?? 'webhook';
}

/** The part of a channel's settings that holds no secret. */
export interface ChannelSummary {
  name: string;
  type: ChannelType;
  /** Gets only the alerts that page, unless a route asks for more. */
  pager: boolean;
}

/** A report is never a page, and a service that keeps incidents or states would make one of it. */
export function takesReports({ type, pager }: ChannelSummary): boolean {
  return !pager && CHANNEL_TRAITS[type].takes === 'messages';
}

interface HttpChannel extends ChannelSummary {
  proxy: string | null;
}

export interface WebhookChannel extends HttpChannel {
  type: 'webhook';
  url: string;
  /** `whsec_…` each; more than one while a key is being replaced. */
  secrets: string[];
  headers: Record<string, string>;
}

export interface SlackChannel extends HttpChannel {
  type: 'slack';
  url: string;
}

export interface TeamsChannel extends HttpChannel {
  type: 'teams';
  url: string;
}

export interface PagerDutyChannel extends HttpChannel {
  type: 'pagerduty';
  url: string;
  routingKey: string;
}

export interface TelegramChannel extends HttpChannel {
  type: 'telegram';
  url: string;
  token: string;
  chatId: string;
  threadId: number | null;
}

export interface AlertmanagerChannel extends HttpChannel {
  type: 'alertmanager';
  /** Every replica. */
  urls: string[];
  headers: Record<string, string>;
}

export interface EmailChannel extends ChannelSummary {
  type: 'email';
  host: string;
  port: number;
  tls: 'starttls' | 'implicit' | 'none';
  login: { username: string; password: string } | null;
  from: string;
  to: string[];
  /** The name by which Tideline greets the server. */
  heloName?: string | undefined;
  proxy: string | null;
}

export type Channel =
  | WebhookChannel
  | SlackChannel
  | TeamsChannel
  | PagerDutyChannel
  | TelegramChannel
  | AlertmanagerChannel
  | EmailChannel;
