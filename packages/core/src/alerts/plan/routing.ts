import { groupBy } from '../../math/group-by';
import { matches } from '../../model/labels';
import type { TrackedAlert } from '../alert';
import type { ChannelSummary } from '../channel';
import type { UndeliveredPage } from '../notification';
import { mayReachPager } from '../paging';
import type { AlertPolicy, Route } from '../settings';

const EVERY_ALERT: Route = { channels: [], match: {}, severities: null, kinds: null };

/** Those named in the config; else the first pager, else the first channel. */
export function fallbackChannelsOf({
  channels,
  fallbackChannels,
}: Pick<AlertPolicy, 'channels' | 'fallbackChannels'>): ChannelSummary[] {
  if (fallbackChannels) return channels.filter(({ name }) => fallbackChannels.includes(name));
  return pagersFirst(channels).slice(0, 1);
}

function pagersFirst(channels: readonly ChannelSummary[]): ChannelSummary[] {
  return channels.toSorted((a, b) => Number(b.pager) - Number(a.pager));
}

/** Where alerts go in one poll. */
export class Router {
  private readonly undelivered: Map<string, UndeliveredPage[]>;
  /** The channels for a page that has nowhere else to go, in the order that they are tried. */
  private readonly fallbacks: ChannelSummary[][];

  constructor(
    private readonly policy: AlertPolicy,
    undelivered: readonly UndeliveredPage[],
  ) {
    this.undelivered = groupBy(undelivered, ({ alertId }) => alertId);
    const first = fallbackChannelsOf(policy);
    const others = pagersFirst(policy.channels);
    this.fallbacks = first.length > 0 ? [first, ...others.map((channel) => [channel])] : [];
  }

  channelsFor(alert: TrackedAlert): ChannelSummary[] {
    const { channels, routes } = this.policy;
    const chosen = channels.filter((channel) => isRouted(alert, channel, routes));
    const isTaken = chosen.length > 0;
    for (const next of alert.pages ? this.fallbacks : []) {
      if (chosen.some(({ name }) => (this.stateOf(alert, name) ?? 'waiting') === 'waiting')) break;
      chosen.push(...next.filter((channel) => !chosen.includes(channel)));
    }
    // Someone is told of every loss, and a pager hears only of those that page.
    const untold = !isTaken && alert.kind === 'data-lost' && chosen.every(({ pager }) => pager);
    const messenger = untold ? this.fallbacks.flat().find(({ pager }) => !pager) : undefined;
    // These come last, or a channel that asked only for stalls would stand in for the page of a deadline.
    const ofMilder = channels.filter((channel) =>
      alert.covers.some((kind) => isRouted({ ...alert, kind }, channel, routes)),
    );
    return [...new Set([...chosen, ...(messenger ? [messenger] : []), ...ofMilder])];
  }

  /** Call it before this poll's messages are planned. */
  reachedSomeone(alert: TrackedAlert): boolean {
    return alert.notices.some(({ channel }) => !this.stateOf(alert, channel));
  }

  /** Undefined where nothing is undelivered. */
  stateOf({ id }: TrackedAlert, name: string): UndeliveredPage['state'] | undefined {
    return this.undelivered.get(id)?.find(({ channel }) => channel === name)?.state;
  }
}

function isRouted(alert: TrackedAlert, channel: ChannelSummary, routes: readonly Route[]): boolean {
  if (channel.pager && !alert.pages && !mayReachPager(alert)) return false;
  const naming = routes.filter((route) => route.channels.includes(channel.name));
  return (naming.length > 0 ? naming : [EVERY_ALERT]).some((route) => {
    const asksForMore = route.severities !== null || route.kinds !== null;
    return takes(route, alert) && (!channel.pager || alert.pages || asksForMore);
  });
}

function takes(route: Route, alert: TrackedAlert): boolean {
  return (
    takesSeverity(route, alert) && (route.kinds?.includes(alert.kind) ?? true) && matches(route.match, alert)
  );
}

/** Whoever asks for critical alerts also means losses, and the warnings that page by breaking a silence. */
function takesSeverity({ severities }: Route, { severity, pages }: TrackedAlert): boolean {
  if (severities === null || severities.includes(severity)) return true;
  return severities.includes('critical') && (severity === 'lost' || pages);
}
