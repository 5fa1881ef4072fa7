import { dirname } from 'node:path';
import {
  type Channel,
  describeUnknownTeam,
  matchesPattern,
  type Route,
  type Rule,
  type Team,
  UNOWNED,
  unknownTeamIn,
} from '@tideline/core';
import { z } from 'zod';
import {
  commaList,
  filePath,
  type ReadContext,
  refuseRepeatedNames,
  splitAtCommas,
  wordList,
} from '../fields';
import { formatPath, pathOf } from '../file/issues';
import { parseYaml } from '../file/parse-yaml';
import { readConfigText } from '../file/text-file';
import { channel, channelName } from './channels';
import { labels, rulesSection } from './rules';

/** A team, and what its entry adds to the other sections. */
export interface TeamEntry extends Team {
  ownChannels: Channel[];
  rules: Rule[];
  include: string | null;
}

const UNNAMED = '';

function channelsOfTeam(where: ReadContext): z.ZodType<(string | Channel)[]> {
  const nameOrChannel = z.union([z.string(), channel(where, channelName.default(UNNAMED))], {
    error: (issue) => {
      const fault = issue.errors[1]?.[0];
      return fault?.path.length || fault?.code === 'unrecognized_keys'
        ? `${formatPath(pathOf(fault))}: ${fault.message}`
        : "must be a channel's name, or a channel with its type";
    },
  });
  return z
    .preprocess((given) => (typeof given === 'string' ? splitAtCommas(given) : given), z.array(nameOrChannel))
    .default([])
    .describe(
      'Where its alerts go: names from `channels`, or whole channels, which are named TEAM-TYPE by default',
    );
}

/** What a team may say for itself, in its entry or in its own file. Who owns what stays in the config. */
const ownSettings = (where: ReadContext) => ({ channels: channelsOfTeam(where), rules: rulesSection });

/** A channel that a team names stops getting every alert, so a file that could name one could drop others' pages. */
function teamFile(where: ReadContext) {
  return z.strictObject(ownSettings(where)).superRefine(({ channels }, context) => {
    for (const [index, one] of channels.entries()) {
      if (typeof one !== 'string') continue;
      const message = `a team's file holds only whole channels; name "${one}" in the team's entry in the config`;
      context.addIssue({ code: 'custom', path: ['channels', index], message });
    }
  });
}

function team(where: ReadContext): z.ZodType<TeamEntry> {
  return z
    .strictObject({
      name: z
        .string()
        .regex(
          /^[A-Za-z0-9][\w.-]{0,49}$/,
          'must be up to 50 ASCII letters, digits, dots, dashes or underscores',
        )
        .refine(
          (name) => name.toLowerCase() !== UNOWNED,
          'stands for what no team owns; choose another name',
        ),
      groups: commaList(z.string().min(1)).default([]).describe('The readers that it owns'),
      topics: wordList(z.string()).default([]).describe('The topics that it owns'),
      clusters: wordList(z.string())
        .refine((list) => list.length > 0, 'must not be empty')
        .default(['*'])
        .describe('Where it owns them; everywhere by default'),
      labels: labels
        .refine((given) => !('team' in given), { path: ['team'], error: "is the team's name already" })
        .default({})
        .describe('Added to its subscriptions and alerts'),
      ...ownSettings(where),
      include: filePath(where).optional().describe('A file with more of its channels and rules'),
    })
    .transform(({ channels, rules, include, ...team }) => {
      const included = include
        ? parseYaml(readConfigText(include), include, teamFile({ ...where, directory: dirname(include) }))
        : { channels: [], rules: [] };
      const all = [...channels, ...included.channels].map((one) =>
        typeof one === 'string' || one.name !== UNNAMED ? one : { ...one, name: `${team.name}-${one.type}` },
      );
      return {
        ...team,
        channels: [...new Set(all.map((one) => (typeof one === 'string' ? one : one.name)))],
        ownChannels: all.filter((one) => typeof one !== 'string'),
        rules: [...rules, ...included.rules],
        include: include ?? null,
      };
    });
}

export function teamsSection(where: ReadContext): z.ZodType<TeamEntry[]> {
  return z
    .array(team(where))
    .superRefine(refuseRepeatedNames)
    .default([])
    .describe('Who owns which readers and topics');
}

/** They apply to the team's readers alone. */
export function rulesOfTeam({ name, rules }: TeamEntry): Rule[] {
  return rules.map((rule) => ({
    ...rule,
    name: `${name}/${rule.name}`,
    match: { ...rule.match, team: name },
  }));
}

type Path = (string | number)[];

/** A misspelt team would silently match nothing, and lose its pages. */
export function checkTeams(
  {
    teams,
    rules,
    routes,
    channels,
  }: { teams: TeamEntry[]; rules: Rule[]; routes: Route[]; channels: Channel[] },
  context: z.RefinementCtx,
): void {
  const fault = (path: Path, message: string): void => context.addIssue({ code: 'custom', path, message });
  const names = teams.map(({ name }) => name);
  for (const [index, rule] of rules.entries()) {
    // A rule is chosen by the owner, never by another rule's label.
    const unknown = [rule.match.team ?? []]
      .flat()
      .find((one) => one !== UNOWNED && !names.some((name) => matchesPattern(one, name)));
    if (unknown !== undefined) fault(['rules', index, 'match', 'team'], describeUnknownTeam(teams, unknown));
    if (names.includes(rule.labels.team ?? ''))
      fault(
        ['rules', index, 'labels', 'team'],
        `"${rule.labels.team}" is a team, and gives this label to its own groups; list them there, and remove the label`,
      );
  }
  for (const [index, { match }] of routes.entries()) {
    const unknown = unknownTeamIn(match, { teams, rules });
    if (unknown !== undefined) fault(['routes', index], describeUnknownTeam(teams, unknown));
  }

  const taken = new Set(channels.map(({ name }) => name));
  for (const [index, team] of teams.entries()) {
    for (const { name } of team.ownChannels) {
      if (taken.has(name))
        fault(['teams', index, 'channels'], `"${name}" is used twice; give one channel another name`);
      taken.add(name);
    }
    for (const [place, { name, match }] of team.rules.entries()) {
      const path = ['teams', index, 'rules'];
      if (team.rules.findIndex((rule) => rule.name === name) < place) fault(path, `"${name}" is used twice`);
      if ([match.team ?? []].flat().some((other) => other !== team.name))
        fault(path, `"${name}" matches another team, but a team's rules apply only to its own readers`);
    }
  }
}
