import { DAY } from '@tideline/core';
import type { Action, Timed, WorldPlan } from '../plan';

export const COMMIT_RETENTION_MS = 7 * DAY;

export interface FittedPlan {
  plan: WorldPlan;
  /** What was taken out, once for each time. */
  dropped: string[];
}

/** Word characters only, as the oracle reads names from the text of pages. */
export function prefixOf({ seed }: WorldPlan): string {
  return `w${seed}_`;
}

/** Takes out what one shared broker cannot do, and gives the world names of its own. Durations stay the plan's. */
export function fitPlan(plan: WorldPlan): FittedPlan {
  const named = (name: string): string => prefixOf(plan) + name;
  const dropped: string[] = [];
  const drop = (what: string, times: number | boolean): void =>
    void dropped.push(...Array<string>(Number(times)).fill(what));
  drop('further brokers', plan.brokers > 1);
  drop('a slow clock', plan.clockBehindMs > 0);
  drop('short commit retention', plan.commitRetentionMs !== COMMIT_RETENTION_MS);
  drop(
    'a change of segment size',
    plan.actions.some(({ kind }) => kind === 'segments'),
  );
  drop('the share protocol', plan.readers.filter(({ habit }) => habit === 'share-group').length);
  drop(
    'a broker that fails while others work',
    plan.brokers > 1 && plan.actions.some(({ kind }) => kind === 'broker'),
  );
  return {
    dropped,
    plan: {
      ...plan,
      brokers: 1,
      clockBehindMs: 0,
      commitRetentionMs: COMMIT_RETENTION_MS,
      topics: plan.topics.map((topic) => ({ ...topic, name: named(topic.name) })),
      readers: plan.readers.map((reader) => ({
        ...reader,
        group: named(reader.group),
        topics: reader.topics.map(named),
        habit: reader.habit === 'share-group' ? 'steady' : reader.habit,
      })),
      actions: withOneBroker(plan.actions.filter(({ kind }) => kind !== 'segments')).map((action) => ({
        ...action,
        ...('group' in action && { group: named(action.group) }),
        ...('topic' in action && { topic: named(action.topic) }),
      })),
    },
  };
}

/** The failure of the only broker is that of the whole cluster, so outages of the two kinds merge. */
function withOneBroker(actions: readonly Timed<Action>[]): Timed<Action>[] {
  const down = new Set<string>();
  return actions.flatMap((action): Timed<Action>[] => {
    if (action.kind !== 'broker' && action.kind !== 'network') return [action];
    const worked = down.size === 0;
    if (action.works) down.delete(action.kind);
    else down.add(action.kind);
    const works = down.size === 0;
    return works === worked ? [] : [{ at: action.at, kind: 'network', works }];
  });
}
