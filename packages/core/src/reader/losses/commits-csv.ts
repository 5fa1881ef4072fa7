/**
 * The form that `kafka-consumer-groups --reset-offsets --from-file` takes for one group: no header, and a line
 * of topic, partition and offset. Topic names hold no character that CSV would have to quote.
 */
export function commitsCsv(topic: string, commits: readonly { partition: number; offset: bigint }[]): string {
  return commits.map(({ partition, offset }) => `${topic},${partition},${offset}\n`).join('');
}
