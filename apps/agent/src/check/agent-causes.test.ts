import type { Cause, CauseKind } from '@tideline/core';
import { expect, test } from 'vitest';
import { addAgentCauses } from './agent-causes';

function aCause(kind: CauseKind, summary: string): Cause {
  return { kind, summary, nextStep: '', partitions: [] };
}

test.for([
  { when: 'the reading shows none', own: null, watched: 'stuck-partition', given: 'watched' },
  { when: 'both are of a kind', own: 'no-members', watched: 'no-members', given: 'watched' },
  { when: 'the reading shows another', own: 'no-members', watched: 'too-slow', given: 'own' },
  { when: 'the members are back', own: null, watched: 'no-members', given: undefined },
  { when: 'it has caught up', own: null, watched: 'too-slow', lag: 0n, given: undefined },
  {
    when: 'the agent watches another cluster',
    own: null,
    watched: 'too-slow',
    id: 'other',
    given: undefined,
  },
] as const)(
  'the cause that `check` gives when $when',
  ({ own, watched, lag = 5n, id = 'cluster-id', given }) => {
    const subscription = { group: 'billing', topic: 'orders', lag, cause: own && aCause(own, 'own') };
    addAgentCauses(
      { clusterId: 'cluster-id', subscriptions: [subscription] },
      {
        clusterId: id,
        causes: [{ group: 'billing', topic: 'orders', cause: aCause(watched, 'watched') }],
      },
    );
    expect(subscription.cause?.summary).toBe(given);
  },
);
