import type { SourceEdit } from '../../harness/bundle';
import type { PreventionPromise } from '../oracle/judgement';

/** A fault that the simulation must find. */
export interface Mutation {
  name: string;
  /** The promise that must break, counting from 1 in `PROMISES`, or by name for advice and holds. */
  promise: 1 | 2 | 3 | 4 | 5 | 6 | 7 | PreventionPromise;
  /** Takes the fix out of the product's source. */
  edit: SourceEdit;
  /** Played before all others. It spares a rare fault the search, for as long as that seed shows it. */
  seed?: number;
}

const CORE = 'packages/core/src';

export const MUTATIONS: readonly Mutation[] = [
  {
    name: "A poll's losses are not saved",
    promise: 2,
    seed: 1,
    edit: {
      file: 'packages/store/src/write/records.ts',
      find: 'await writeLosses(tx, lease, losses);',
      put: '',
    },
  },
  {
    name: 'A reader that is losing data at first sight is not alerted on',
    promise: 2,
    seed: 90,
    edit: {
      file: `${CORE}/alerts/kinds/data-lost.ts`,
      find: 'return !markersOnly && (closedAt',
      put: 'return !arguments[0].atFirstSight && !markersOnly && (closedAt',
    },
  },
  {
    name: 'A partition without a commit never counts',
    promise: 1,
    seed: 2,
    edit: {
      file: `${CORE}/reader/uncommitted.ts`,
      find: 'state.counts = start > arrivalsFrom',
      put: 'return; state.counts = start > arrivalsFrom',
    },
  },
  {
    name: 'Members that never commit are not listed',
    promise: 4,
    seed: 5,
    edit: {
      file: `${CORE}/cluster/unguarded.ts`,
      find: 'if (!positions || !members) continue;',
      put: 'continue;',
    },
  },
  {
    name: 'A reader that is idle at the first poll counts as dormant',
    promise: 1,
    seed: 5,
    edit: {
      file: `${CORE}/cluster/follow-readers.ts`,
      find: "? 'dormant' : 'idle'",
      put: "? 'dormant' : 'dormant'",
    },
  },
  {
    name: 'A commit that jumps over deleted records is no loss',
    promise: 2,
    seed: 13,
    edit: {
      file: `${CORE}/reader/losses/detect.ts`,
      find: 'if (!previous.troubled && !pushedUp) return [];',
      put: 'return [];',
    },
  },
  {
    name: 'A raised limit is called a recovery',
    promise: 5,
    seed: 10,
    edit: {
      file: `${CORE}/alerts/kinds/retention-risk.ts`,
      find: "resolution: 'mitigated'",
      put: "resolution: 'recovered'",
    },
  },
  {
    name: 'A few unread records pass for markers without transactions',
    promise: 1,
    seed: 155,
    edit: {
      file: `${CORE}/reader/assess-partition.ts`,
      find: 'snapshot.transactionsPossible ? policy.forecast.markerTolerance : 0',
      put: 'policy.forecast.markerTolerance',
    },
  },
  {
    name: 'Aborted records are a certain loss',
    promise: 3,
    seed: 12,
    edit: { file: `${CORE}/reader/markers.ts`, find: 'live: 100n', put: 'live: 1n' },
  },
  {
    name: 'A commit behind the start is not read again',
    promise: 3,
    seed: 8,
    edit: { file: `${CORE}/cluster/stale-commits.ts`, find: 'if (first.size === 0) return;', put: 'return;' },
  },
  {
    name: 'A size limit that cannot be read passes for checked',
    promise: 1,
    seed: 39,
    edit: { file: `${CORE}/topic/observed-limit.ts`, find: 'if (ofTopic !== null)', put: 'if (false)' },
  },
  {
    name: 'A slow clock is trusted',
    promise: 1,
    seed: 147,
    edit: {
      file: `${CORE}/cluster/clock-skew.ts`,
      find: 'const known = cluster.facts.clockBehindMs;',
      put: 'const known = 0; return 0;',
    },
  },
  {
    name: 'Losing the whole cluster is no worse than losing a broker',
    promise: 6,
    seed: 17,
    edit: {
      file: `${CORE}/alerts/kinds/blind.ts`,
      find: "failedPolls === settings.blindPolls ? 'page' : undefined",
      put: 'undefined',
    },
  },
  {
    name: "Another partition's loss is no news",
    promise: 6,
    seed: 53,
    edit: { file: `${CORE}/alerts/kinds/data-lost.ts`, find: 'partitions.length > known.length ||', put: '' },
  },
  {
    name: 'A page joins any open incident',
    promise: 1,
    seed: 29,
    edit: {
      file: `${CORE}/alerts/plan/incidents.ts`,
      find: 'if (due.length === 0) return;',
      put: 'if (due.length === 0 || holdingsOf(plan, alerts).length > 0) return;',
    },
  },
  {
    name: 'A silence for planned work never breaks',
    promise: 1,
    seed: 29,
    edit: {
      file: `${CORE}/alerts/silence.ts`,
      find: 'if (!silence.plannedWork) return false;',
      put: 'return false;',
    },
  },
  {
    name: 'A page that no route takes goes nowhere',
    promise: 7,
    seed: 77,
    edit: {
      file: `${CORE}/alerts/plan/routing.ts`,
      find: 'alert.pages && chosen.every',
      put: 'false && chosen.every',
    },
  },
  {
    name: 'A page waits behind the messages before it',
    promise: 7,
    edit: {
      file: 'apps/agent/src/alerting/send-order.ts',
      find: 'isPage(entry.notification) || !subjects',
      put: '!subjects',
    },
  },
  {
    name: 'A refused message is not sent again',
    promise: 2,
    seed: 1704,
    edit: {
      file: `${CORE}/alerts/plan/channel-plan.ts`,
      find: "this.router.stateOf(alert, this.channel.name) === 'refused'",
      put: 'false',
    },
  },
  {
    name: 'What a rolled-back database lost is not written again',
    promise: 7,
    seed: 88,
    edit: {
      file: 'apps/agent/src/poll/cluster-poller.ts',
      find: 'follows: this.lastPoll',
      put: 'follows: undefined',
    },
  },
  {
    name: 'A topic that went while the agent was down is a certain loss',
    promise: 3,
    seed: 140,
    edit: { file: `${CORE}/reader/losses/detect.ts`, find: 'seenLately && !inDoubt', put: '!inDoubt' },
  },
  {
    name: 'A what-if looks at no history',
    promise: 'A safe cut loses nothing',
    edit: {
      file: `${CORE}/advice/retention-on-reader.ts`,
      find: 'past.flatMap(',
      put: 'past.slice(0, 0).flatMap(',
    },
  },
  {
    name: 'A remedy allows for no writes',
    promise: 'A remedy buys its time',
    edit: {
      file: `${CORE}/advice/remedy.ts`,
      find: 'unreadBytes + (peakBytesPerSecond * horizonMs) / SECOND',
      put: 'unreadBytes + 0 * peakBytesPerSecond',
    },
  },
  {
    name: 'A hold is not counted together with the rest of its volume',
    promise: 'No hold fills a disk',
    seed: 96,
    edit: {
      file: `${CORE}/advice/holds/disk-budget.ts`,
      find: 'bytes + (restBytes ?? 0)',
      put: 'bytes',
    },
  },
  {
    name: 'A hold is released while a reader needs it',
    promise: 'No release deletes unread data',
    edit: {
      file: `${CORE}/advice/holds/release.ts`,
      find: 'if (hold.waitsFor !== null) return;',
      put: 'return turn.intend(hold.base);',
    },
  },
  {
    name: "A hold overwrites someone else's value",
    promise: 'A hold keeps to its bounds',
    edit: { file: `${CORE}/advice/holds/reconcile.ts`, find: 'if (isForeign ||', put: 'if (false ||' },
  },
];
