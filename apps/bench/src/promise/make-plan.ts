import { DAY, MINUTE, SECOND } from '@tideline/core';
import { Dice } from './dice';
import { drawMishaps } from './mishaps';
import type { Action, Habit, ReaderPlan, Timed, TopicPlan, WorldPlan } from './plan';

/** Logs are full, and readers can be in trouble, before the agent starts. */
const AGENT_STARTS = { earliestMs: 5 * MINUTE, latestMs: 70 * MINUTE };
const WATCHED_MS = 75 * MINUTE;
/** Every fault of Tideline's own surroundings is over by then, so that what it owes can arrive. */
const CALM_END_MS = 12 * MINUTE;

const COMMON_HABITS: readonly Habit[] = [
  'steady',
  'steady',
  'steady',
  'late-commits',
  'commits-after-reading',
  'commits-after-reading',
  'manual-assignment',
  'batch',
  'share-group',
  'never-commits',
  'throw-away',
];

export function makePlan(seed: number): WorldPlan {
  const dice = new Dice(seed);
  const agentStartsAt = dice.between(AGENT_STARTS.earliestMs, AGENT_STARTS.latestMs);
  const topics = Array.from({ length: dice.between(1, 3) }, (_, index) => drawTopic(dice, `t${index}`));
  const readers = Array.from({ length: dice.between(2, 5) }, (_, index) =>
    drawReader(dice, `g${index}x`, topics),
  );
  if (dice.chance(0.15)) addPurger(dice, topics, readers);
  const plan: WorldPlan = {
    seed,
    lengthMs: agentStartsAt + WATCHED_MS,
    brokers: dice.between(1, 3),
    retentionCheckIntervalMs: dice.oneOf([5 * MINUTE, 5 * MINUTE, MINUTE]),
    commitRetentionMs: dice.chance(0.1) ? 50 * MINUTE : 7 * DAY,
    segments: dice.chance(0.3) ? 'disk' : 'withheld',
    showsBrokers: !dice.chance(0.1),
    clockBehindMs: dice.chance(0.06) ? dice.between(5, 30) * MINUTE : 0,
    channels: dice.oneOf(['both', 'both', 'both', 'chat-only', 'unrouted'] as const),
    topics,
    readers,
    actions: [{ at: agentStartsAt, kind: 'start-agent' }],
  };
  if (!plan.showsBrokers) Object.assign(plan, { segments: 'withheld', commitRetentionMs: 7 * DAY });
  for (const reader of readers) plan.actions.push(...routineOf(dice, reader, plan.lengthMs));
  drawMishaps(dice, plan, agentStartsAt);
  plan.lengthMs = Math.max(plan.lengthMs, ...plan.actions.map(({ at }) => at)) + CALM_END_MS;
  plan.actions.sort((a, b) => a.at - b.at);
  return plan;
}

function drawTopic(dice: Dice, name: string): TopicPlan {
  const trickles = dice.chance(0.12);
  const writeRate = trickles ? 1 / dice.between(20, 200) : dice.between(1, 4);
  const windowMs = dice.between(20, 50) * MINUTE;
  const segmentMs = dice.between(2, 15) * MINUTE;
  const recordsIn = (ms: number): number => Math.ceil((writeRate * ms) / SECOND);
  const bySize = !trickles && dice.chance(0.3);
  return {
    name,
    partitions: dice.between(1, 3),
    writeRate,
    retentionMs: bySize ? dice.oneOf([7 * DAY, 'unlimited' as const, 2 * windowMs]) : windowMs,
    retentionRecords: bySize ? recordsIn(windowMs) : 'unlimited',
    segmentMs: bySize ? DAY : segmentMs,
    segmentRecords: bySize ? recordsIn(segmentMs) : 2 ** 20,
    tiered: dice.chance(0.12),
    transactional: dice.chance(0.12),
  };
}

function drawReader(dice: Dice, group: string, topics: readonly TopicPlan[]): ReaderPlan {
  const habit = dice.oneOf(COMMON_HABITS);
  const read = [...new Set([dice.oneOf(topics), ...(dice.chance(0.2) ? [dice.oneOf(topics)] : [])])];
  return {
    group,
    topics: read.map(({ name }) => name),
    habit,
    from: dice.oneOf(['latest', 'latest', 'earliest'] as const),
    reset: dice.oneOf(['earliest', 'latest'] as const),
    readRate: dice.oneOf([8, 20, 200]),
    commitIntervalMs: habit === 'late-commits' ? dice.between(1, 4) * MINUTE : 5 * SECOND,
    takes: dice.chance(0.4) ? Math.max(...read.map(({ partitions }) => partitions)) : null,
  };
}

/** A topic of its own, with or without limits, whose only reader deletes what it has read. */
function addPurger(dice: Dice, topics: TopicPlan[], readers: ReaderPlan[]): void {
  const topic = drawTopic(dice, 'repartition');
  if (dice.chance(0.5)) Object.assign(topic, { retentionMs: 'unlimited', retentionRecords: 'unlimited' });
  topics.push(topic);
  const reader = drawReader(dice, 'streamsx', [topic]);
  readers.push({ ...reader, habit: 'purges', from: 'earliest', commitIntervalMs: 5 * SECOND, takes: null });
}

function routineOf(dice: Dice, { group, habit }: ReaderPlan, lengthMs: number): Timed<Action>[] {
  const late = habit === 'throw-away' || (habit !== 'purges' && dice.chance(0.2));
  const joinsAt = late ? dice.between(0, lengthMs - 30 * MINUTE) : 0;
  const actions: Timed<Action>[] = [{ at: joinsAt, kind: 'join', group }];
  if (habit === 'throw-away')
    actions.push({ at: joinsAt + dice.oneOf([6, 6, 90]) * SECOND, kind: 'leave', group });
  if (habit !== 'batch') return actions;
  const everyMs = dice.between(5, 14) * MINUTE;
  for (let at = joinsAt + everyMs; at < lengthMs + CALM_END_MS; at += everyMs) {
    actions.push({ at: at - everyMs + 2 * MINUTE, kind: 'leave', group }, { at, kind: 'resume', group });
  }
  return actions.filter(({ at }) => at < lengthMs);
}

/** The same world, in which each reader that could do so keeps its position outside Kafka. */
export function withOutsideReaders(plan: WorldPlan): WorldPlan {
  const readers = plan.readers.map((reader, index): ReaderPlan => {
    const couldBeOutside = ['steady', 'late-commits', 'manual-assignment', 'batch'].includes(reader.habit);
    return couldBeOutside ? { ...reader, outside: index % 3 === 2 ? 'pushed' : 'spark' } : reader;
  });
  const isOutside = (name: string): boolean =>
    readers.some(({ group, outside }) => group === name && outside);
  // Kafka neither hides nor deletes such a reader.
  const actions = plan.actions.filter(
    (action) => !((action.kind === 'acl' || action.kind === 'delete-group') && isOutside(action.group)),
  );
  return { ...plan, readers, actions };
}
