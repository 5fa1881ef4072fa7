import { accessOf, endpoints, type Operation } from '@tideline/api';
import {
  describeUnknownTeam,
  type Matcher,
  ownerOf,
  type Reach,
  reachOf,
  reachOfChannel,
  reachOfHold,
  unknownTeamIn,
  whyOutOfReach,
} from '@tideline/core';
import type { Call, CallOf } from '../handlers/handler';
import { ApiError } from '../http/errors';

type AnyCall = Call<unknown, unknown>;

async function ofAlerts({ store, config }: AnyCall, ids: readonly string[]): Promise<Reach> {
  return (await store.alerts.namesOf(ids)).map((names) => ownerOf(config.teams, names));
}

function ofMatch({ config }: AnyCall, decision: { match: Matcher } | null | undefined): Reach {
  return decision ? reachOf(config.teams, decision.match) : [];
}

/** With one's own team beside another's group it would cover nothing, and pass for done. */
function ofNewMatch({ config }: AnyCall, { match }: { match: Matcher }): Reach {
  const reach = reachOf(config.teams, match);
  if (match.group === undefined) return reach;
  const owners = reachOf(config.teams, { ...match, team: undefined });
  return owners.some((owner) => reach.includes(owner)) ? reach : [...reach, ...owners];
}

async function ofPushed(
  { store, config }: AnyCall,
  given: { cluster?: string | undefined; reader: string },
): Promise<Reach> {
  const { cluster } = await store.pushed.cluster(given.cluster);
  return [ownerOf(config.teams, { cluster, group: given.reader })];
}

/** Whom each change touches. What does not exist touches nobody, and is left for its handler to refuse. */
const REACH: { [Name in Operation]?: (call: CallOf<Name>) => Reach | Promise<Reach> } = {
  acknowledgeAlert: (call) => ofAlerts(call, [call.id]),
  acknowledgeSeenAlerts: (call) =>
    ofAlerts(
      call,
      call.body.alerts.map(({ id }) => id),
    ),
  acknowledgeAlerts: (call) => ofNewMatch(call, call.body),
  addSilence: (call) => ofNewMatch(call, call.body),
  endSilence: async (call) => ofMatch(call, await call.store.alerts.silence(call.id)),
  addRetirement: (call) => ofNewMatch(call, call.body),
  removeRetirement: async (call) =>
    ofMatch(
      call,
      (await call.store.alerts.retirements()).find(({ id }) => id === call.id),
    ),
  addHold: ({ config, body }) => reachOfHold(config.teams, body),
  async releaseHold({ store, config, id }) {
    const hold = await store.raises.hold(id);
    return hold ? reachOfHold(config.teams, hold) : [];
  },
  async keepRaise({ store, config, id, now }) {
    const raise = await store.raises.raise(id, now);
    return raise ? [ownerOf(config.teams, { cluster: raise.cluster, topic: raise.topic })] : [];
  },
  pushPositions: (call) => ofPushed(call, call.body),
  removePositions: (call) => ofPushed(call, call.query),
  testChannel: ({ config, body, user }) => reachOfChannel(config.teams, body.channel, user?.teams ?? []),
};

const PATTERN_ADVICE = '; name only your own groups, or narrow the match with your "team"';

/** Someone who is limited to teams may do only what is listed above, so a new operation is closed to them. */
export async function assertWithinTeams(call: AnyCall): Promise<void> {
  const own = call.user?.teams;
  const access = accessOf(endpoints[call.operation]);
  if (!own || access === 'anyone' || access === 'viewer') return;
  const reach = REACH[call.operation] as ((call: AnyCall) => Reach | Promise<Reach>) | undefined;
  if (!reach) throw new ApiError('forbidden', 'this needs an operator who is not limited to teams');
  const refusal = whyOutOfReach(own, await reach(call));
  const hasPatterns = typeof call.body === 'object' && call.body !== null && 'match' in call.body;
  if (refusal !== null) throw new ApiError('forbidden', refusal + (hasPatterns ? PATTERN_ADVICE : ''));
}

export function assertKnownTeam({ config }: Pick<AnyCall, 'config'>, match: Matcher): void {
  const unknown = unknownTeamIn(match, config);
  if (unknown !== undefined)
    throw new ApiError('bad-request', `match.team: ${describeUnknownTeam(config.teams, unknown)}`);
}

/** The match to act on. A team's own names the team, so that it lets go of readers that move to another one. */
export function confinedMatch({ config, user }: AnyCall, match: Matcher): Matcher {
  assertKnownTeam({ config }, match);
  if (!user?.teams || match.team !== undefined) return match;
  const team = reachOf(config.teams, match).filter((name) => name !== null);
  return { ...match, team: team.length === 1 ? team[0] : team };
}
