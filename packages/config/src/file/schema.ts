import { z } from 'zod';
import { checkTeamLimits } from '../access/team-limit';
import { listenAddress } from '../address';
import { alertingSections, channelsOf, checkAlerting } from '../alerting';
import { type ReadContext, secret } from '../fields';
import { authSection } from '../sections/auth';
import { clustersSection } from '../sections/clusters';
import { forecastSection } from '../sections/forecast';
import { databaseUrl, logFormat, logLevel, pollInterval, publicUrl } from '../sections/general';
import { historySection } from '../sections/history';
import { checkReports, reportsSection } from '../sections/reports';

/** The return type is inferred: the schema is the one statement of the file's shape. */
export const fileSchema = (where: ReadContext) =>
  z
    .strictObject({
      clusters: clustersSection(where),
      interval: pollInterval.optional().describe('The time between polls; 30s by default'),
      timeout: pollInterval.optional().describe('How long a poll waits for brokers'),
      listen: listenAddress().optional().describe('HOST:PORT to serve on; 127.0.0.1:9480 by default'),
      publicUrl: publicUrl.optional().describe("The dashboard's address, for links in messages"),
      database: secret(where)
        .pipe(databaseUrl(where))
        .optional()
        .describe('file:PATH or a postgresql:// URL'),
      log: z
        .strictObject({ level: logLevel.default('info'), format: logFormat.default('auto') })
        .prefault({}),
      forecast: forecastSection,
      history: historySection,
      ...alertingSections(where),
      reports: reportsSection,
      auth: authSection(where),
    })
    .superRefine((file, context) => {
      // A section with a fault of its own is still as it was written.
      if (context.issues.length > 0) return;
      checkAlerting(file, context);
      checkTeamLimits(file, context);
      checkReports({ ...file, channels: channelsOf(file) }, context);
    });

export type ConfigFile = z.infer<ReturnType<typeof fileSchema>>;

/** For editors: it describes what people write, before durations and secrets are read. */
export function configJsonSchema(): Record<string, unknown> {
  const schema = z.toJSONSchema(fileSchema({ directory: '.', env: {} }), { io: 'input', target: 'draft-7' });
  return { title: 'Tideline configuration', ...schema, patternProperties: { '^x-': {} } };
}
