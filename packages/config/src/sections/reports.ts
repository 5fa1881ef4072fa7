import { type ChannelSummary, describeUnknownTeam, takesReports, UNOWNED } from '@tideline/core';
import { z } from 'zod';
import { commaList, refuse } from '../fields';

export interface ReportTimes {
  /** Sunday is 0. */
  weekdays: number[];
  hour: number;
  minute: number;
  /** An IANA name. */
  zone: string;
}

export interface ReportSchedule {
  times: ReportTimes;
  /** Null for all teams. */
  team: string | null;
  channels: string[];
}

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DAY_AND_TIME = /^(?:every )?(.+?),? (?:at )?(\d{1,2})(?:[:.](\d\d)(?::00)?)? ?(?:([ap])\.?m\.?)?$/;

function weekdayOf(word: string): number {
  return word.length < 3 ? -1 : WEEKDAYS.findIndex((name) => `${name}s`.startsWith(word));
}

/** A day, or a range of them such as `mon-fri`. What is neither gives -1. */
function weekdaysOf(word: string): number[] {
  if (word === 'day' || word === 'daily') return [0, 1, 2, 3, 4, 5, 6];
  if (/^weekdays?$/.test(word)) return [1, 2, 3, 4, 5];
  const [first = -1, last = first, ...more] = word.split('-').map(weekdayOf);
  if (first === -1 || last === -1 || more.length > 0) return [-1];
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);
}

function parseEvery(text: string): Omit<ReportTimes, 'zone'> | null {
  const tidy = text
    .trim()
    .toLowerCase()
    .split(/\s+/)
    .join(' ')
    .replace(/ ?[-–] ?| to /g, '-');
  const [, days, hours, minutes, half] = DAY_AND_TIME.exec(tidy) ?? [];
  if (days === undefined || (minutes ?? half) === undefined) return null;
  const weekdays = [...new Set(days.split(/,? and | ?[,&/] ?| /).flatMap(weekdaysOf))].sort();
  const [clockHour, minute] = [Number(hours), Number(minutes ?? 0)];
  if (weekdays.includes(-1) || clockHour > (half ? 12 : 23) || minute > 59) return null;
  const hour = half ? (clockHour % 12) + (half === 'p' ? 12 : 0) : clockHour;
  return { weekdays, hour, minute };
}

const every = z
  .string()
  .max(100)
  .transform(
    (text, context) =>
      parseEvery(text) ??
      refuse(
        context,
        `"${text}" is not a day and a time; write one like Monday 08:00 or weekday 17:30, and give a time zone as zone`,
      ),
  );

/** Intl takes abbreviations too, but to it BST is Bangladesh and EST has no summer time. */
function zoneNamed(name: string): string | null {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    return name.includes('/') || timeZone === 'UTC' ? timeZone : null;
  } catch {
    return null;
  }
}

const zone = z
  .string()
  .transform(
    (name, context) =>
      zoneNamed(name.trim().replaceAll(' ', '_')) ??
      refuse(context, `"${name}" is not a time zone's full name; write one like Europe/Berlin or UTC`),
  );

const report = z.strictObject({
  every: every.describe('Days and a time, such as Monday 08:00'),
  zone: zone.default('UTC').describe('The time zone of that time, such as Europe/Berlin'),
  channels: commaList(z.string()).optional().describe("No pagers; the team's other channels by default"),
  team: z.string().optional().describe('All teams by default'),
});

export const reportsSection = z
  .array(report)
  .default([])
  .describe('When the weekly report is sent, and where');

interface ReportsFile {
  reports: z.infer<typeof reportsSection>;
  channels: readonly ChannelSummary[];
  teams: readonly { name: string; channels: readonly string[] }[];
}

function channelsOf(entry: ReportsFile['reports'][number], { channels, teams }: ReportsFile): string[] {
  const ofTeam = teams.find(({ name }) => name === entry.team)?.channels ?? [];
  const byDefault = channels.filter((channel) => ofTeam.includes(channel.name) && takesReports(channel));
  return [...new Set(entry.channels ?? byDefault.map(({ name }) => name))];
}

export function checkReports(file: ReportsFile, context: z.RefinementCtx): void {
  const teams = [...file.teams.map(({ name }) => name), UNOWNED];
  const fit = file.channels.filter(takesReports).map(({ name }) => name);
  const choice = `the channels that can take a report are: ${fit.join(', ') || 'none'}`;
  for (const [index, entry] of file.reports.entries()) {
    const fail = (key: string, message: string): void =>
      context.addIssue({ code: 'custom', path: ['reports', index, key], message });
    if (entry.team !== undefined && !teams.includes(entry.team))
      fail('team', describeUnknownTeam(file.teams, entry.team));
    const names = channelsOf(entry, file);
    if (names.length === 0) fail('channels', `must name a channel; ${choice}`);
    for (const name of names.filter((channel) => !fit.includes(channel))) {
      const exists = file.channels.some((channel) => channel.name === name);
      const fault = exists
        ? `a report must not wake anyone, and "${name}" is for pages`
        : `there is no channel "${name}"`;
      fail('channels', `${fault}; ${choice}`);
    }
  }
}

export function toReports(file: ReportsFile): ReportSchedule[] {
  return file.reports.map((entry) => ({
    times: { ...entry.every, zone: entry.zone },
    team: entry.team ?? null,
    channels: channelsOf(entry, file),
  }));
}
