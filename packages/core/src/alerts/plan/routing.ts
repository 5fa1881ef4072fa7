import { groupBy } from '../../math/group-by';
import { matches } from '../../model/labels';
import { NO_TEAMS } from '../../model/team';
import type { TrackedAlert } from '../alert';
import type { ChannelSummary } from '../channel';
import type { UndeliveredPage } from '../notification';
import { mayReachPager } from '../paging';
import type { AlertPolicy, Route } from '../settings';

const EVERY_ALERT: Route = { channels: [], match: {}, severities: null, kinds: null };

type Routing = Pick<AlertPolicy, 'channels' | 'fallbackChannels' | 'teams'>;

/** Those named in the config; else the first pager, else the first channel. */
export function fallbackChannelsOf(routing: Routing): ChannelSummary[] {
  const { channels, fallbackChannels } = routing;
  if (fallbackChannels) return channels.filter(({ name }) => fallbackChannels.includes(name));
  const { shared, ofTeams } = lastResorts(routing);
  return [...shared, ...ofTeams].slice(0, 1);
}

/** Pagers first. A team's channel hears of others only when a page would otherwise reach nobody. */
function lastResorts({
  channels,
  teams = NO_TEAMS,
}: Routing): Record<'shared' | 'ofTeams', ChannelSummary[]> {
  const owned = new Set(teams.flatMap((team) => team.channels));
  const sorted = channels.toSorted((a, b) => Number(b.pager) - Number(a.pager));
  return {
    shared: sorted.filter(({ name }) => !owned.has(name)),
    ofTeams: sorted.filter(({ name }) => owned.has(name)),
  };
}

/** By channel. A team stands for a route of its own. */
function routesByChannel({ routes, teams = NO_TEAMS }: AlertPolicy): Map<string, { route: Route }[]> {
  const ofTeams = teams.map(({ name, channels }) => ({ ...EVERY_ALERT, channels, match: { team: name } }));
  const named = [...ofTeams, ...routes].flatMap((route) =>
    route.channels.map((channel) => ({ channel, route })),
  );
  return groupBy(named, ({ channel }) => channel);
}

/** Where alerts go in one poll. */
export class Router {
  private readonly undelivered: Map<string, UndeliveredPage[]>;
  /** The channels for a page that has nowhere else to go, in the order that they are tried. */
  private readonly fallbacks: ChannelSummary[][];
  /** Only one of these is tried, or an outage of the network would end with every team paged for one reader. */
  private readonly standIns: ChannelSummary[];
  private readonly routed: { channel: ChannelSummary; routes: Route[] }[];

  constructor(
    readonly policy: AlertPolicy,
    undelivered: readonly UndeliveredPage[],
  ) {
    this.undelivered = groupBy(undelivered, ({ alertId }) => alertId);
    const first = fallbackChannelsOf(policy);
    const { shared, ofTeams } = lastResorts(policy);
    const naming = routesByChannel(policy);
    this.routed = policy.channels.map((channel) => ({
      channel,
      routes: naming.get(channel.name)?.map(({ route }) => route) ?? [EVERY_ALERT],
    }));
    this.fallbacks = first.length > 0 ? [first, ...shared.map((channel) => [channel])] : [];
    this.standIns = first.length > 0 ? ofTeams : [];
  }

  channelsFor(alert: TrackedAlert): ChannelSummary[] {
    const chosen = this.routedTo(alert);
    const isTaken = chosen.length > 0;
    const isUnheard = (): boolean =>
      alert.pages && chosen.every(({ name }) => (this.stateOf(alert, name) ?? 'waiting') !== 'waiting');
    const untried = (channels: ChannelSummary[]): ChannelSummary[] =>
      channels.filter((channel) => !chosen.includes(channel));
    for (const next of this.fallbacks) if (isUnheard()) chosen.push(...untried(next));
    if (isUnheard()) chosen.push(...untried(this.standIns).slice(0, 1));
    // Someone is told of every loss, and a pager hears only of those that page.
    const untold = !isTaken && alert.kind === 'data-lost' && chosen.every(({ pager }) => pager);
    const messenger = untold
      ? [...this.fallbacks.flat(), ...this.standIns].find(({ pager }) => !pager)
      : undefined;
    // These come last, or a channel that asked only for stalls would stand in for the page of a deadline.
    const ofMilder = alert.covers.flatMap((kind) => this.routedTo({ ...alert, kind }));
    return [...new Set([...chosen, ...(messenger ? [messenger] : []), ...ofMilder])];
  }

  private routedTo(alert: TrackedAlert): ChannelSummary[] {
    return this.routed
      .filter(({ channel, routes }) => isRouted(alert, channel, routes))
      .map(({ channel }) => channel);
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
  return routes.some((route) => {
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
