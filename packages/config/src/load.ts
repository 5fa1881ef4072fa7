import { dirname, resolve } from 'node:path';
import {
  type Address,
  type AlertingConfig,
  type ClusterSettings,
  type ForecastSettings,
  type HistorySettings,
  type Rule,
  SECOND,
  type Team,
} from '@tideline/core';
import { channelsOf, toAlerting } from './alerting';
import { applyClusterFlags } from './cluster-flags';
import type { ReadContext } from './fields';
import { parseYaml } from './file/parse-yaml';
import { type ConfigFile, fileSchema } from './file/schema';
import { readConfigText } from './file/text-file';
import { type FlagValues, readFlags } from './flags';
import { type AuthSettings, applyAuthFlags } from './sections/auth';
import type { LogSettings } from './sections/general';
import { type ReportSchedule, toReports } from './sections/reports';

/** Plain data, with absolute paths and with secrets read: never log it. */
export interface Config {
  file: string | null;
  /** The teams' own files. */
  includes: string[];
  /** Empty where none is given: the web process needs none. */
  clusters: ClusterSettings[];
  intervalMs: number;
  /** What has not answered by then is unknown for that poll. */
  timeoutMs: number;
  listen: Address;
  /** Without a trailing slash. */
  publicUrl: string | null;
  databaseUrl: string;
  log: LogSettings;
  forecast: ForecastSettings;
  history: HistorySettings;
  teams: Team[];
  /** The teams' own come first. */
  rules: Rule[];
  alerting: AlertingConfig;
  reports: ReportSchedule[];
  auth: AuthSettings;
}

/** A flag wins over its variable, and both win over the file. Throws a `UserError` that names the place. */
export function loadConfig(
  typed: FlagValues,
  where: ReadContext = { directory: process.cwd(), env: process.env },
): Config {
  const flags = readFlags(typed, where);
  const file = readConfigFile(flags.config, where);
  const intervalMs = flags.interval ?? file.interval ?? 30 * SECOND;
  return {
    file: flags.config ?? null,
    includes: file.teams.flatMap(({ include }) => include ?? []),
    clusters: applyClusterFlags(file.clusters, flags),
    intervalMs,
    timeoutMs: flags.timeout ?? file.timeout ?? defaultTimeoutMs(intervalMs),
    listen: flags.listen ?? file.listen ?? { host: '127.0.0.1', port: 9480 },
    publicUrl: flags['public-url'] ?? file.publicUrl ?? null,
    databaseUrl:
      flags.database ?? file.database ?? `file:${resolve(where.directory, 'tideline-data', 'tideline.db')}`,
    log: { level: flags['log-level'] ?? file.log.level, format: flags['log-format'] ?? file.log.format },
    forecast: file.forecast,
    history: file.history,
    ...toAlerting(file, flags.webhook),
    reports: toReports({ ...file, channels: channelsOf(file) }),
    auth: applyAuthFlags(file.auth, flags, where.env),
  };
}

/** Half the interval leaves time to assess and save; the floor lets a large cluster answer a short one. */
function defaultTimeoutMs(intervalMs: number): number {
  return Math.min(Math.max(intervalMs / 2, 5 * SECOND), 60 * SECOND);
}

function readConfigFile(path: string | undefined, where: ReadContext): ConfigFile {
  if (path === undefined) return fileSchema(where).parse({});
  return parseYaml(readConfigText(path), path, fileSchema({ directory: dirname(path), env: where.env }));
}
