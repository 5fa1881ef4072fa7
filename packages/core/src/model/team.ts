import { memoize, oncePer } from '../math/memoize';
import { exactnessOf, matchesPattern } from '../text/pattern';
import { UserError } from '../user-error';
import { type Labelled, type Labels, matchesAny, UNOWNED } from './labels';

export interface Team {
  name: string;
  /** Patterns for the readers that it owns, whatever they read. */
  groups: string[];
  /** Patterns for the topics that it owns, whoever reads them. */
  topics: string[];
  /** Patterns for the clusters in which those two hold. */
  clusters: string[];
  channels: string[];
  labels: Labels;
}

export const NO_TEAMS: readonly Team[] = [];

export interface Claim {
  team: Team;
  pattern: string;
}

/** The strongest first: the most exact pattern, and among equals the earlier team's. */
function claimsOn(teams: readonly Team[], what: 'groups' | 'topics'): Claim[] {
  return teams
    .flatMap((team) => team[what].map((pattern) => ({ team, pattern, exactness: exactnessOf(pattern) })))
    .sort((a, b) => b.exactness - a.exactness);
}

export const claimsOf = oncePer((teams: readonly Team[]) => ({
  groups: claimsOn(teams, 'groups'),
  topics: claimsOn(teams, 'topics'),
}));

const MOST_NAMES = 200_000;

function finderOf(claims: readonly Claim[]): (cluster: string, name: string) => Team | null {
  const clusters = memoize<ReturnType<typeof memoize<Team | null>>>(1000);
  return (cluster, name) =>
    clusters(cluster, () => memoize(MOST_NAMES))(
      name,
      () =>
        claims.find(
          ({ team, pattern }) => matchesPattern(pattern, name) && matchesAny(team.clusters, cluster),
        )?.team ?? null,
    );
}

const findersOf = oncePer((teams: readonly Team[]) => ({
  ofGroup: finderOf(claimsOf(teams).groups),
  ofTopic: finderOf(claimsOf(teams).topics),
}));

function teamOf(teams: readonly Team[], { cluster, group, topic }: Labelled): Team | null {
  if (teams.length === 0) return null;
  if (typeof group === 'string') return findersOf(teams).ofGroup(cluster, group);
  return typeof topic === 'string' ? findersOf(teams).ofTopic(cluster, topic) : null;
}

/**
 * Whatever names a reader belongs to the reader's team, and what names only a topic to the topic's. Ownership is
 * not stored, so past alerts and losses move with their reader when the config changes.
 */
export function ownerOf(teams: readonly Team[], subject: Labelled): string | null {
  return teamOf(teams, subject)?.name ?? null;
}

/** The subject's labels under its present owner. It is the same object where that changes nothing. */
export function ownedLabels(teams: readonly Team[], subject: Labelled): Labels {
  const { labels = {} } = subject;
  const owner = teamOf(teams, subject);
  if (owner && labels.team === owner.name) return labels;
  const former = teams.find(({ name }) => name === labels.team);
  const kept = former
    ? Object.fromEntries(
        Object.entries(labels).filter(([name]) => name !== 'team' && !(name in former.labels)),
      )
    : labels;
  return owner ? { ...owner.labels, ...kept, team: owner.name } : kept;
}

/** What a list is narrowed to: one team, or with a null `name` what no team owns. */
export interface TeamChoice {
  teams: readonly Team[];
  name: string | null;
}

/** Undefined, which takes everything, where no name is given. A misspelt one must not pass for a team that is well. */
export function chooseTeam(teams: readonly Team[], name: string | undefined): TeamChoice | undefined {
  if (name === undefined) return undefined;
  if (name === UNOWNED) return { teams, name: null };
  if (teams.some((team) => team.name === name)) return { teams, name };
  throw new UserError(describeUnknownTeam(teams, name));
}

export function describeUnknownTeam(teams: readonly Pick<Team, 'name'>[], name: string): string {
  const known =
    teams.length > 0
      ? `the teams are: ${teams.map((team) => team.name).join(', ')}`
      : 'the config has none, or none was given';
  return `there is no team ${JSON.stringify(name)}; ${known}`;
}

export function isOfTeam(choice: TeamChoice | undefined, subject: Labelled): boolean {
  return choice === undefined || ownerOf(choice.teams, subject) === choice.name;
}

/** What no team owns goes to the channels that no team has. */
export function isChannelOfTeam(choice: TeamChoice | undefined, channel: string): boolean {
  if (!choice) return true;
  const owners = choice.teams.filter(({ channels }) => channels.includes(channel));
  return choice.name === null ? owners.length === 0 : owners.some(({ name }) => name === choice.name);
}
