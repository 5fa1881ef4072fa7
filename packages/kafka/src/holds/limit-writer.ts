import type { Address, ClusterSettings, LimitSettings, NewValue } from '@tideline/core';
import { formatAddress, matchesPattern, parseBrokerAddress, rawSetting, UserError } from '@tideline/core';
import { TimeLimit } from '../cluster/time-limit';
import { loadClientProperties } from '../credentials/client-properties';
import type { Connection } from '../credentials/load-connection';
import { loadConnection } from '../credentials/load-connection';
import { DescribeConfigs, TOPIC_RESOURCE } from '../messages/describe-configs';
import { Metadata } from '../messages/metadata';
import { parseTopicConfig, TOPIC_CONFIG_KEYS } from '../topics/parse-topic-config';
import { BrokerConnection } from '../wire/broker-connection';
import { ErrorCode, errorName } from '../wire/error-codes';
import { messageOf, WireError } from '../wire/wire-error';
import { DELETE, IncrementalAlterConfigs, SET } from './incremental-alter-configs';

const REFUSALS = new Map<number, string>([
  [ErrorCode.TOPIC_AUTHORIZATION_FAILED, 'the login of holds lacks the AlterConfigs ACL on the topic'],
  [ErrorCode.POLICY_VIOLATION, 'a policy of the cluster refuses it'],
]);

function refusalOf(errorCode: number, detail: string | null = null): string | null {
  if (errorCode === ErrorCode.NONE) return null;
  const isExplained = errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED || !detail;
  const reason = REFUSALS.get(errorCode) ?? `the broker answered ${errorName(errorCode)}`;
  return isExplained ? reason : `${reason} (${messageOf(detail)})`;
}

/** A connection under the login of holds, which lasts for one piece of work. */
export class LimitWriter {
  private constructor(
    private readonly broker: BrokerConnection,
    private readonly limit: TimeLimit,
  ) {}

  /** Gives why each topic's work failed, or null. `bootstrap` serves unless the login names brokers of its own. */
  static async use(
    target: {
      settings: ClusterSettings;
      bootstrap: readonly Address[];
      clusterId: string | null;
      timeoutMs: number;
    },
    topics: readonly string[],
    work: (writer: LimitWriter) => Promise<Map<string, string | null>>,
  ): Promise<(string | null)[]> {
    const { settings, clusterId } = target;
    const { holds } = settings;
    const mayHold = (topic: string): boolean =>
      holds?.topics.some((pattern) => matchesPattern(pattern, topic)) === true;
    if (!holds || !topics.every(mayHold))
      throw new Error('A topic that the config does not name cannot be held');
    const limit = new TimeLimit(target.timeoutMs);
    let broker: BrokerConnection | undefined;
    try {
      const login = { ...settings, commandConfig: holds.commandConfig, properties: holds.properties };
      const hasOwnBrokers = (await loadClientProperties(login)).get('bootstrap.servers') !== undefined;
      const connection = await loadConnection({
        ...login,
        brokers: hasOwnBrokers ? [] : target.bootstrap.map(formatAddress),
      });
      broker = await connectToAny(connection, limit);
      const reached = await broker.send(Metadata, { topics: [] }, limit.remainingMs);
      if (reached.clusterId !== clusterId)
        return topics.map(() => `the login of holds leads to another cluster, ${reached.clusterId}`);
      const failures = await work(new LimitWriter(broker, limit));
      return topics.map((topic) => failures.get(topic) ?? null);
    } catch (error) {
      const isOfLogin = error instanceof WireError || (error instanceof UserError && !broker);
      if (!isOfLogin) throw error;
      return topics.map(() => `the login of holds failed: ${messageOf(error)}`);
    } finally {
      broker?.close();
    }
  }

  /** Each topic's limits, or why they could not be read. */
  async read(topics: readonly string[]): Promise<Map<string, LimitSettings | string>> {
    const resources = topics.map((name) => ({ type: TOPIC_RESOURCE, name, keys: TOPIC_CONFIG_KEYS }));
    const reply = await this.broker.send(DescribeConfigs, { resources }, this.limit.remainingMs);
    return new Map(
      reply.resources.map(({ name, errorCode, configs }) => [
        name,
        refusalOf(errorCode) ?? parseTopicConfig(configs) ?? 'the broker withholds its settings',
      ]),
    );
  }

  /** Gives why each was refused, or null. With `validateOnly` the broker checks rights and policy, and changes nothing. */
  async alter(
    changes: readonly { topic: string; values: NewValue[] }[],
    validateOnly: boolean,
  ): Promise<Map<string, string | null>> {
    const resources = changes.map(({ topic, values }) => ({
      type: TOPIC_RESOURCE,
      name: topic,
      configs: values.map(({ setting: name, value }) =>
        value === 'inherited'
          ? { name, operation: DELETE, value: null }
          : { name, operation: SET, value: rawSetting(value) },
      ),
    }));
    const reply = await this.broker.send(
      IncrementalAlterConfigs,
      { resources, validateOnly },
      this.limit.remainingMs,
    );
    return new Map(
      reply.resources.map(({ name, errorCode, errorMessage }) => [name, refusalOf(errorCode, errorMessage)]),
    );
  }
}

async function connectToAny(connection: Connection, limit: TimeLimit): Promise<BrokerConnection> {
  let failure: unknown;
  for (const [index, address] of connection.brokers.entries()) {
    const waitMs = limit.remainingMs / Math.min(2, connection.brokers.length - index);
    try {
      return await new BrokerConnection(parseBrokerAddress(address), connection).open(waitMs);
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
}
