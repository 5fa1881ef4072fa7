import { type ClusterAssessment, mayHideReaders, type Status, worstStatus } from '@tideline/core';

/** The convention of Nagios and its descendants. */
const EXIT_CODES: Record<Status, number> = {
  ok: 0,
  recovering: 0,
  warning: 1,
  critical: 2,
  lost: 2,
  unknown: 3,
};

export function overallStatus(assessments: readonly ClusterAssessment[]): Status {
  const statuses = new Set<Status>(['ok']);
  for (const { error, problems, subscriptions } of assessments) {
    if (error !== null || problems.some(({ kind }) => mayHideReaders(kind))) statuses.add('unknown');
    for (const { status } of subscriptions) statuses.add(status);
  }
  return worstStatus(statuses);
}

export function exitCodeOf(status: Status): number {
  return EXIT_CODES[status];
}
