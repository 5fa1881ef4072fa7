import { allPages, type Store } from '@tideline/store';
import type { Action } from './plan';

type Decision = Extract<Action, { kind: 'acknowledge' | 'silence' | 'retire' }>;

/** Does what the dashboard would. `now` is by the agent's clock. False if there was nothing to decide. */
export async function decide(
  { alerts }: Store,
  decision: Decision,
  now: number,
  shrink: number,
): Promise<boolean> {
  const author = 'on-call';
  if (decision.kind === 'acknowledge') {
    const firing = await allPages((page) => alerts.list({ state: 'firing', ...page }));
    for (const { id } of firing) await alerts.acknowledge({ alertId: id, author, note: '', at: now });
    return firing.length > 0;
  }
  const common = { match: { group: decision.group }, author, reason: 'simulated', createdAt: now };
  if (decision.kind === 'retire') await alerts.retire(common);
  else {
    const { plannedWork, forMs } = decision;
    await alerts.addSilence({
      ...common,
      kind: null,
      plannedWork,
      startsAt: now,
      endsAt: now + forMs / shrink,
    });
  }
  return true;
}
