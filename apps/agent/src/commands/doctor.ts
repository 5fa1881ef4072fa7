import { selectClusters } from '@tideline/config';
import type { Command } from 'commander';
import { CLUSTER_FLAGS, configOf, withSettings } from '../cli/settings';
import { print, printJson } from '../cli/terminal';
import { formatDiagnosis } from '../doctor/format-diagnosis';
import { withSourceChecks } from '../doctor/try-readers';

const EXIT_CODES = { ok: 0, warning: 1, failed: 3 };

export function addDoctorCommand(program: Command): void {
  const doctor = program
    .command('doctor')
    .description("test the connection step by step, and say what will and won't work")
    .option('--json', 'print the result as JSON')
    .option('--cluster <NAME>', 'test only this cluster of the config')
    .addHelpText('after', '\nExit: 0 all is well, 1 it works with something missing, 3 a step failed.');
  withSettings(doctor, [...CLUSTER_FLAGS, 'timeout']).action(
    async (options: { cluster?: string; json?: boolean }) => {
      const config = configOf(doctor);
      const clusters = selectClusters(config.clusters, options.cluster);
      const { diagnoseCluster } = await import('@tideline/kafka');
      const diagnoses = await Promise.all(
        clusters.map(async (cluster) => {
          const diagnosis = await diagnoseCluster(cluster, config.timeoutMs);
          if (cluster.readers.length === 0) return diagnosis;
          const { readOnce } = await import('../check/run-check');
          return withSourceChecks(diagnosis, cluster, (await readOnce(cluster, config)).assessment);
        }),
      );
      if (options.json) printJson({ clusters: diagnoses });
      else print(diagnoses.map(formatDiagnosis).join('\n\n'));
      process.exitCode = Math.max(...diagnoses.map(({ outcome }) => EXIT_CODES[outcome]));
    },
  );
}
