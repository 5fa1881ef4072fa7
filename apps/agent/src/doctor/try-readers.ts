import {
  type ClusterAssessment,
  type ClusterSettings,
  formatCount,
  shortList,
  shortName,
} from '@tideline/core';
import type { Check, Diagnosis } from '@tideline/kafka';

/** Adds what each of the cluster's configured sources gave in a whole poll, which also shows whether its readers fit. */
export function withSourceChecks(
  diagnosis: Diagnosis,
  { readers }: ClusterSettings,
  { problems, groups }: ClusterAssessment,
): Diagnosis {
  const checks = readers.flatMap(({ name }): Check[] => {
    const about = { step: 'readers', subject: name } as const;
    const faults = problems.filter(({ source }) => source === name);
    if (faults.length > 0)
      return faults.map(({ message }) => ({ ...about, outcome: 'failed', detail: message }));
    const found = groups.flatMap(({ group, source }) => (source === name ? shortName(group) : []));
    const detail =
      found.length > 0
        ? `${formatCount(found.length, 'reader')}: ${shortList(found, 'reader')}`
        : 'it answers, and has no reader outside Kafka';
    return [{ ...about, outcome: 'ok', detail }];
  });
  const outcome = checks.some((check) => check.outcome === 'failed') ? 'failed' : diagnosis.outcome;
  return { ...diagnosis, outcome, checks: [...diagnosis.checks, ...checks] };
}
