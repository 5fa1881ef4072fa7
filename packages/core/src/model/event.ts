export type ClusterEventKind =
  | 'config-changed'
  /** A raised retention went back to its old value while a group still needed it. */
  | 'raise-reverted'
  | 'topic-deleted'
  | 'topic-recreated'
  | 'partitions-added'
  | 'group-stopped'
  | 'group-resumed'
  /** Members joined or left, or the group rebalanced. */
  | 'members-changed'
  | 'commit-rewound'
  | 'commits-gone';

export interface ClusterEvent {
  kind: ClusterEventKind;
  at: number;
  topic: string;
  /** Null for an event of the topic itself. */
  group: string | null;
  message: string;
  /** For a changed setting: its Kafka name and values. */
  change: { setting: string; from: string; to: string } | null;
}
