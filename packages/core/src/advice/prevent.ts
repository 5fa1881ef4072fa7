import { groupBy } from '../math/group-by';
import type { ClusterAssessment, TopicAssessment } from '../model/assessment';
import type { Hold, LimitChange, Raise } from '../model/raise';
import type { AssessmentPolicy } from '../model/settings';
import type { Limit } from '../model/snapshot';
import type { Limits } from './disk-cost';
import { limitsIn, limitsOf } from './disk-cost';
import { DiskBudget } from './holds/disk-budget';
import { holdTopic } from './holds/hold-topic';
import type { HoldStep } from './holds/hold-turn';
import { HoldTurn } from './holds/hold-turn';
import { endRaise, followRaise, openRaise } from './raises/follow-raise';
import type { Scene } from './raises/scene';
import { noticeOn } from './raises/scene';

export interface PreventionInput {
  /** The cluster's open ones, oldest first. They are not changed. */
  raises: readonly Raise[];
  holds: readonly Hold[];
  /** Those that were open after the poll before. One that names a limit and a deadline shows who was at risk then. */
  alerts: readonly {
    group: string | null;
    topic: string | null;
    limit: Limit | null;
    deadlineAt: number | null;
  }[];
  policy: AssessmentPolicy;
  newId(): string;
}

export interface Prevention {
  /** With what the alerts and remedies must know of raises and holds. */
  assessment: ClusterAssessment;
  /** Those that were open, or have opened. */
  raises: Raise[];
  holds: Hold[];
  steps: HoldStep[];
  /** To be sent only after the holds have been saved. */
  changes: (LimitChange & { holdId: string })[];
}

/** One poll's step for raises and holds. It comes between the assessment and the alerts. */
export function prevent(cluster: ClusterAssessment, input: PreventionInput): Prevention {
  const { policy, newId } = input;
  const rules = policy.cluster.holds;
  const result: Prevention = {
    assessment: { ...cluster, notices: [...cluster.notices] },
    raises: [],
    holds: [],
    steps: [],
    changes: [],
  };
  if (!rules?.automatic && input.raises.length + input.holds.length + cluster.limitChanges.length === 0)
    return result;

  const byId = new Map(cluster.topics.map((topic) => [topic.topicId + topic.topic, topic]));
  const topicOf = ({ topic, topicId }: Raise | Hold): TopicAssessment | undefined =>
    byId.get(topicId + topic);
  const [raises, holds] = [groupBy(input.raises, topicOf), groupBy(input.holds, topicOf)];
  endOrphans(result, raises.get(undefined) ?? [], holds.get(undefined) ?? []);

  const budget = new DiskBudget(cluster, rules?.maxDiskUsed ?? 0);
  for (const [topic, open] of holds) {
    const intents = open.flatMap((hold) => hold.intents.map(limitsIn));
    if (topic) budget.book(topic, highestOf([limitsOf(topic), ...intents]));
  }

  const changes = new Map(cluster.limitChanges.map((change) => [change.topic, change]));
  const readers = groupBy(
    cluster.subscriptions.filter(({ retired }) => !retired),
    ({ topic }) => topic,
  );
  const { notices } = result.assessment;
  const topics = cluster.topics.map((topic) => {
    const scene: Scene = { cluster, topic, readers: readers.get(topic.topic) ?? [], policy };
    const [standing, ...doubles] = raises.get(topic) ?? [];
    for (const double of doubles)
      result.raises.push(endRaise(double, cluster.sampledAt, 'An earlier raise covers it.'));

    const context = { scene, budget, permanentBy: standing?.permanentBy ?? null };
    const { turns, note } = holdTopic(context, holds.get(topic) ?? [], newId);
    for (const { hold, steps, change } of turns) {
      result.holds.push(hold);
      result.steps.push(...steps);
      if (change) result.changes.push({ ...change, holdId: hold.id });
    }
    const told = turns.flatMap(({ steps }) => steps.map(({ message }) => message));
    if (told.length > 0)
      notices.push(noticeOn(scene, 'hold-step', turns.at(-1)?.hold.group ?? null, told.join(' ')));

    const change = changes.get(topic.topic);
    const holding = turns.filter((turn) => turn.holdsTopic && !turn.isOver).map(({ hold }) => hold);
    const alerted = scene.readers.filter(
      ({ group }) =>
        change &&
        input.alerts.some(
          (alert) => alert.limit && alert.deadlineAt && alert.group === group && alert.topic === topic.topic,
        ),
    );
    const open = standing ?? (change && openRaise(scene, change, [...holding, ...alerted], newId));
    const isLeftToHold = holding.some(
      (hold) => rules?.automatic || hold.boughtUntil !== null || hold.releaseAskedBy !== null,
    );
    const { raise, notice } = open ? followRaise(scene, open, isLeftToHold) : {};
    if (raise) result.raises.push(raise);
    if (notice) notices.push(notice);
    const raisedFrom = raise?.endedAt === null ? raise.original : null;
    return raisedFrom || note ? { ...topic, raisedFrom, hold: note } : topic;
  });
  return { ...result, assessment: { ...cluster, topics, notices } };
}

function highestOf(all: readonly Limits[]): Limits {
  return {
    timeMs: Math.max(...all.map(({ timeMs }) => timeMs)),
    sizeBytes: Math.max(...all.map(({ sizeBytes }) => sizeBytes)),
  };
}

function endOrphans(result: Prevention, raises: readonly Raise[], holds: readonly Hold[]): void {
  const { error, sampledAt } = result.assessment;
  const gone = 'The topic was deleted, or is no longer watched.';
  for (const raise of raises) result.raises.push(error === null ? endRaise(raise, sampledAt, gone) : raise);
  for (const hold of holds) {
    const turn = new HoldTurn(hold, sampledAt);
    if (error === null)
      turn.end(
        'ended',
        `Tideline has ended its hold on ${hold.topic}. ${gone} If it still exists, its limits stay raised.`,
        turn.holdsTopic ? 'holdEnded' : undefined,
      );
    result.holds.push(turn.hold);
    result.steps.push(...turn.steps);
    for (const { message } of turn.steps)
      result.assessment.notices.push({
        kind: 'hold-step',
        topic: hold.topic,
        group: hold.group,
        message,
        commits: null,
      });
  }
}
