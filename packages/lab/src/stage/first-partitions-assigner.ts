import kafkajs, { type Cluster, type PartitionAssigner } from 'kafkajs';

/** Round robin over the partitions that each topic had when this member first joined. */
export function firstPartitionsAssigner(): PartitionAssigner {
  const counts = new Map<string, number>();
  return (context) => {
    const firstPartitions: Cluster['findTopicPartitionMetadata'] = (topic) => {
      const partitions = context.cluster.findTopicPartitionMetadata(topic);
      const count = counts.get(topic) || partitions.length;
      counts.set(topic, count);
      return partitions.filter(({ partitionId }) => partitionId < count);
    };
    const cluster: Cluster = Object.create(context.cluster, {
      findTopicPartitionMetadata: { value: firstPartitions },
    });
    const assigner = kafkajs.PartitionAssigners.roundRobin({ ...context, cluster });
    return {
      ...assigner,
      // Only the group's leader assigns, and a member may become that after partitions were added.
      protocol(subscription) {
        for (const topic of subscription.topics) firstPartitions(topic);
        return assigner.protocol(subscription);
      },
    };
  };
}
