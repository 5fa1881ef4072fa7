import { formatBytes } from '@tideline/core';
import { count, type Findings, type Run } from '../harness/benchmark';
import { measureHistorySize } from './measure';

export async function benchHistory({ small, folder, progress }: Run): Promise<Findings> {
  const [topics, hours] = small ? [20, 2] : [100, 4];
  progress(`Saving and sealing ${hours} simulated hours`);
  const { partitions, values, prometheusBytes, databases } = await measureHistorySize(folder, topics, hours);
  const findings: Findings = { rows: [], notes: [`From ${count(values)} values.`] };
  for (const [database, { total, projected }] of Object.entries(databases)) {
    findings.rows.push({
      work: `Sealed history of ${count(partitions)} busy partitions in ${database}`,
      measured: `${(total / values).toFixed(2)} bytes a value`,
      baseline: `${(prometheusBytes / values).toFixed(2)} Prometheus`,
      target: 'fewer',
      met: total < prometheusBytes,
    });
    const parts = Object.entries(projected).map(
      ([name, bytes]) => `${name} ${formatBytes((bytes * 1000) / partitions)}`,
    );
    findings.notes.push(
      `${database}, projected for 1,000 partitions with the default periods: ${parts.join(', ')}.`,
    );
  }
  return findings;
}
