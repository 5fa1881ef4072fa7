import { formatDuration, groupBy } from '@tideline/core';
import type { Judgement } from './oracle/judgement';
import { mentionsOf, subjectOf } from './oracle/messages';
import type { Trace } from './trace';

type Line = [at: number, text: string];

function describe(thing: object): string {
  return Object.entries(thing)
    .filter(([, value]) => value !== false && value !== null && value !== 'unlimited' && value !== 0)
    .map(
      ([name, value]) =>
        `${name}=${name.endsWith('Ms') ? formatDuration(value) : typeof value === 'number' ? Number(value.toFixed(3)) : value}`,
    )
    .join(' ');
}

function statusChanges({ polls }: Trace): Line[] {
  const last = new Map<string, string>();
  return polls.flatMap(({ at, sightings }) =>
    sightings.flatMap((sighting): Line[] => {
      const subject = subjectOf(sighting);
      const status = sighting.verdict?.status ?? 'unlisted';
      if ((last.get(subject) ?? 'unlisted') === status) return [];
      last.set(subject, status);
      return [[at, `status   ${status}: ${sighting.verdict?.sentence ?? subject}`]];
    }),
  );
}

function trueLosses({ losses }: Trace): Line[] {
  return Array.from(groupBy(losses, (loss) => `${loss.at} ${subjectOf(loss)}`).values(), (together): Line => {
    const ranges = together.map(({ partition, from, to }) => `${from} to ${to} of partition ${partition}`);
    return [
      together[0].at,
      `truth    ${subjectOf(together[0])} loses ${ranges.join(', ')} (${together[0].cause})`,
    ];
  });
}

/** What happened in a world, in order, with each broken promise in its place. */
export function storyOf(trace: Trace, { breaches, needlessPages }: Judgement): string {
  const { topics, readers, actions: _, ...cluster } = trace.plan;
  const lines: Line[] = [
    ...trace.actions.map(
      ({ at, kind, ...rest }): Line => [
        at,
        `happens  ${kind} ${Object.entries(rest)
          .map(([name, value]) => `${name}=${value}`)
          .join(' ')}`,
      ],
    ),
    ...trueLosses(trace),
    ...statusChanges(trace),
    ...trace.lossRecords.flatMap((record) =>
      record.ranges.map(
        ({ detectedAt, certainty, from, to, partition, cause }): Line => [
          detectedAt + trace.plan.clockBehindMs,
          `record   ${subjectOf(record)}: ${certainty}, ${from} to ${to} of partition ${partition} (${cause})`,
        ],
      ),
    ),
    ...mentionsOf(trace).map(
      ({ at, channel, isPage, says, subject }): Line => [
        at,
        `${channel.padEnd(8)} ${isPage ? 'PAGE ' : ''}${says}: ${subject}`,
      ],
    ),
    ...needlessPages.map(({ at, kind, subject }): Line => [at, `NEEDLESS page (${kind}): ${subject}`]),
    ...breaches.map(
      ({ at, promise, subject, what }): Line => [at, `BROKEN   ${promise}: ${subject}: ${what}`],
    ),
  ];
  const clock = (at: number): string =>
    new Date((at - trace.startAt) * trace.shrink).toISOString().slice(11, 19);
  return [
    `World ${describe(cluster)}`,
    ...topics.map((topic) => `  Topic ${describe(topic)}`),
    ...readers.map((reader) => `  Reader ${describe(reader)}`),
    '',
    ...lines.sort((a, b) => a[0] - b[0]).map(([at, text]) => `${clock(at)} ${text}`),
    '',
    breaches.length === 0 ? 'Every promise was kept.' : `Promises broken: ${breaches.length}.`,
  ].join('\n');
}
