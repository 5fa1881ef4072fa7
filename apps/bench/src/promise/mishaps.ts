import { HOUR, MINUTE, SECOND } from '@tideline/core';
import type { Dice } from './dice';
import type { Action, ReaderPlan, TopicPlan, WorldPlan } from './plan';

/** One mishap's draws, and where its actions go. */
interface Draw {
  dice: Dice;
  plan: WorldPlan;
  group: string;
  reader: ReaderPlan;
  topic: TopicPlan;
  /** Adds an action, that long after the mishap begins. */
  add(afterMs: number, action: Action): void;
  minutes(least: number, most: number): number;
}

type Mishap = (draw: Draw) => void;

const STORM_GROUPS = 14;

function stoppage(stop: (draw: Draw) => Action): Mishap {
  return (draw) => {
    draw.add(0, stop(draw));
    if (draw.dice.chance(0.6)) draw.add(draw.minutes(1, 60), { kind: 'resume', group: draw.group });
  };
}

const crash = stoppage(({ group }) => ({ kind: 'crash', group }));
const hang = stoppage(({ group }) => ({ kind: 'hang', group }));
const stick = stoppage(({ group, dice, topic }) => ({
  kind: 'stick',
  group,
  partition: dice.between(0, topic.partitions - 1),
}));
const slowDown = stoppage(({ group, topic }) => ({
  kind: 'slow-down',
  group,
  readRate: topic.writeRate / 5,
}));

/** These can begin before the agent starts. */
const IN_KAFKA: readonly Mishap[] = [
  crash,
  crash,
  crash,
  hang,
  hang,
  stick,
  stick,
  slowDown,
  ({ add, group }) => add(0, { kind: 'replay', group }),
  ({ add, group, minutes }) => {
    add(0, { kind: 'crash', group });
    add(minutes(0, 30), { kind: 'delete-group', group });
  },
  ({ add, topic: { name, writeRate }, dice, minutes }) => {
    add(0, { kind: 'write-rate', topic: name, writeRate: writeRate * dice.between(2, 6) });
    add(minutes(3, 25), { kind: 'write-rate', topic: name, writeRate });
  },
  ({ add, topic: { name, writeRate }, dice, minutes }) => {
    add(0, { kind: 'write-rate', topic: name, writeRate: 0 });
    if (dice.chance(0.5)) add(minutes(1, 10), { kind: 'abort', topic: name, records: dice.between(1, 40) });
    if (dice.chance(0.4)) add(minutes(30, 70), { kind: 'write-rate', topic: name, writeRate });
  },
  // The last few records of a topic that goes quiet are left unread.
  ({ add, group, topic: { name, writeRate }, dice }) => {
    add(0, { kind: dice.oneOf(['hang', 'crash'] as const), group });
    add((dice.oneOf([1, 3, 30]) * SECOND) / Math.max(writeRate, 0.05), {
      kind: 'write-rate',
      topic: name,
      writeRate: 0,
    });
  },
  ({ add, topic }) => add(0, { kind: 'add-partition', topic: topic.name }),
  ({ add, topic, dice }) => add(0, { kind: 'limits', topic: topic.name, factor: dice.oneOf([0.6, 4]) }),
];

/** A reader's trouble, and what someone or something does about it. */
const WITH_A_READER: readonly Mishap[] = [
  ({ add, topic, minutes }) => add(minutes(10, 35), { kind: 'limits', topic: topic.name, factor: 6 }),
  ({ add, minutes }) => {
    for (let times = 0; times < 3; times++) add(minutes(10, 55), { kind: 'acknowledge' });
  },
  ({ add, group, minutes, dice }) =>
    add(minutes(0, 50), { kind: 'silence', group, plannedWork: dice.chance(0.7), forMs: minutes(5, 60) }),
  ({ add, group, minutes }) => add(minutes(5, 55), { kind: 'retire', group }),
  ({ add, topic, minutes }) => add(minutes(1, 40), { kind: 'delete-topic', topic: topic.name }),
  ({ add, group, topic, minutes, dice }) => {
    const afterMs = minutes(1, 30);
    add(afterMs, { kind: 'delete-records', topic: topic.name, share: dice.next() });
    if (dice.chance(0.5)) add(afterMs + SECOND, { kind: 'resume', group });
  },
];

const AROUND_TIDELINE: readonly Mishap[] = [
  ({ add, minutes, dice }) => {
    add(0, { kind: 'kill-agent' });
    add(dice.oneOf([SECOND, SECOND, minutes(1, 30), 2 * HOUR]), { kind: 'start-agent' });
  },
  ({ add, minutes }) => {
    add(0, { kind: 'database', works: false });
    add(minutes(1, 30), { kind: 'database', works: true });
  },
  ({ add, minutes }) => {
    add(0, { kind: 'copy-database' });
    add(minutes(1, 15), { kind: 'restore-database' });
  },
  ({ add, minutes, dice }) => {
    const channel = dice.oneOf(['chat', 'pager'] as const);
    add(0, { kind: 'receiver', channel, mode: dice.oneOf(['hangs', 'refuses', 'stalls'] as const) });
    add(minutes(2, 40), { kind: 'receiver', channel, mode: 'works' });
  },
  ({ add, minutes, dice, plan }) => {
    const broker = dice.between(1, plan.brokers);
    add(0, { kind: 'broker', broker, works: false });
    if (dice.chance(0.5)) {
      add(12 * MINUTE, { kind: 'acknowledge' });
      add(14 * MINUTE, { kind: 'network', works: false });
      add(18 * MINUTE, { kind: 'network', works: true });
    }
    add(minutes(1, 25), { kind: 'broker', broker, works: true });
  },
  ({ add, minutes, group }) => {
    add(0, { kind: 'coordinator', group, works: false });
    add(minutes(1, 15), { kind: 'coordinator', group, works: true });
  },
];

/** Groups that live for a minute and a half, a dozen at once and then one by one, and someone who acknowledges. */
function storm({ plan, add, reader, topic, minutes }: Draw): void {
  for (let index = 0; index < STORM_GROUPS; index++) {
    const group = `storm${index}x`;
    const afterMs = Math.max(0, index - 10) * 2 * MINUTE;
    const habit = { habit: 'throw-away', from: 'latest', commitIntervalMs: 5 * SECOND } as const;
    plan.readers.push({ ...reader, ...habit, group, topics: [topic.name] });
    add(afterMs, { kind: 'join', group });
    add(afterMs + 90 * SECOND, { kind: 'leave', group });
  }
  for (let times = 0; times < 4; times++) add(minutes(15, 45), { kind: 'acknowledge' });
}

/** The old segments stay as short as they were, under a reader that goes back to them and has little to spare. */
function longerSegments({ add, topic, group, minutes, dice }: Draw): void {
  add(0, { kind: 'segments', topic: topic.name, factor: 6 });
  const afterMs = minutes(1, 25);
  add(afterMs, { kind: 'replay', group });
  add(afterMs, { kind: 'slow-down', group, readRate: topic.writeRate * dice.oneOf([0, 1.5, 3]) });
}

/** Adds things that go wrong to a plan, each at any millisecond, and so also in the middle of a poll. */
export function drawMishaps(dice: Dice, plan: WorldPlan, agentStartsAt: number): void {
  const latestAt = plan.lengthMs - 30 * MINUTE;
  const readers = [...plan.readers];
  const happen = (earliestAt: number, ...mishaps: Mishap[]): void => {
    const at = dice.between(earliestAt, latestAt);
    const reader = dice.oneOf(readers);
    const draw: Draw = {
      dice,
      plan,
      reader,
      group: reader.group,
      topic: plan.topics.find(({ name }) => name === reader.topics[0]) as TopicPlan,
      add: (afterMs, action) => plan.actions.push({ ...action, at: at + afterMs }),
      minutes: (least, most) => dice.between(least * MINUTE, most * MINUTE),
    };
    for (const mishap of mishaps) mishap(draw);
  };
  for (let left = dice.between(0, 4); left > 0; left--) happen(0, dice.oneOf(IN_KAFKA));
  for (let left = dice.between(0, 2); left > 0; left--) {
    happen(agentStartsAt - 5 * MINUTE, dice.oneOf([crash, hang, stick, slowDown]), dice.oneOf(WITH_A_READER));
  }
  // Each kind once at most, so that the end of one outage is not also the end of another.
  for (const mishap of AROUND_TIDELINE) if (dice.chance(0.18)) happen(agentStartsAt + MINUTE, mishap);
  if (dice.chance(0.03)) happen(agentStartsAt, storm);
  if (dice.chance(0.08)) {
    const { group } = dice.oneOf(readers);
    plan.actions.push({ at: 0, kind: 'acl', group, allows: false });
    happen(agentStartsAt, ({ add }) => add(0, { kind: 'acl', group, allows: true }));
  }
  if (dice.chance(0.05)) happen(agentStartsAt, longerSegments);
}
