import { Failure } from '../cluster/failure';
import type { ClusterMetadata, MetadataFinder } from '../cluster/metadata-finder';
import type { TimeLimit } from '../cluster/time-limit';
import { ErrorCode } from '../wire/error-codes';

const TRANSACTION_LOG = '__transaction_state';
const COMMIT_LOG = '__consumer_offsets';

interface Evidence {
  metadata: ClusterMetadata;
  /** Before the filter; null when a broker did not answer. */
  groupCount: number | null;
  /** The brokers have Apache Kafka's settings for that topic. Redpanda keeps its transactions elsewhere. */
  hasTransactionLogSettings: boolean;
}

/** Apache Kafka creates its transaction log with the first transaction. Only its proven absence rules them out. */
export class TransactionFinder {
  private seenOn: { clusterId: string | null } | null = null;

  constructor(private readonly finder: MetadataFinder) {}

  /** Call it once the ends are read, so that "no" holds for every offset below them. */
  async arePossible(evidence: Evidence, limit: TimeLimit): Promise<boolean> {
    const { metadata, groupCount, hasTransactionLogSettings } = evidence;
    const { clusterId } = metadata;
    if (this.seenOn?.clusterId === clusterId) return true;
    if (codeOf(metadata, TRANSACTION_LOG) !== undefined) {
      this.seenOn = { clusterId };
      return true;
    }
    const hidesInternalTopics = groupCount !== 0 && codeOf(metadata, COMMIT_LOG) === undefined;
    if (hidesInternalTopics || !hasTransactionLogSettings) return true;

    // A listing leaves out what is forbidden. Asked by name, a broker says "forbidden" before "unknown".
    const reply = await this.finder.describeTopics([TRANSACTION_LOG], limit);
    const code = reply instanceof Failure ? undefined : codeOf(reply, TRANSACTION_LOG);
    if (code === ErrorCode.NONE) this.seenOn = { clusterId };
    return code !== ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
  }
}

function codeOf({ topics }: ClusterMetadata, topic: string): number | undefined {
  return topics.find(({ name }) => name === topic)?.errorCode;
}
