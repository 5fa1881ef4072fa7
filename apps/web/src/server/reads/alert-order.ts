import { type Alert, compareAlerts, type Severity } from '@tideline/core';

/** What can still be saved comes before what is gone, as in the overview's verdict. */
const SEVERITY_ORDER: readonly Severity[] = ['critical', 'lost', 'warning'];

export function compareByUrgency(a: Alert, b: Alert): number {
  return (
    Number(a.dormant) - Number(b.dormant) ||
    SEVERITY_ORDER.indexOf(a.severity) - SEVERITY_ORDER.indexOf(b.severity) ||
    compareAlerts(a, b)
  );
}
