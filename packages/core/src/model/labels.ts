import { matchesPattern } from '../text/pattern';

export type Labels = Record<string, string>;

/** A pattern for each label that must match. Rules, routes, silences, retirements and lists all choose by one. */
export type Matcher = Partial<Labels>;

/** Its names count as labels too. */
export interface Labelled {
  cluster: string;
  topic?: string | null;
  group?: string | null;
  labels?: Labels;
}

/** A subject that lacks a label, as a volume lacks `topic`, matches no pattern for it. */
export function matches(matcher: Matcher, { cluster, topic, group, labels }: Labelled): boolean {
  const all: Record<string, unknown> = { ...labels, cluster, topic, group };
  return Object.entries(matcher).every(([name, pattern]) => {
    const value = all[name];
    return pattern === undefined || (typeof value === 'string' && matchesPattern(pattern, value));
  });
}
