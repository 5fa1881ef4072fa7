import { type BrokerConnection, ErrorCode } from '@tideline/kafka/wire';
import { waitFor } from '@tideline/lab';
import { assertDone } from './connect';
import { encodeBatch, MOST_RECORDS_IN_BATCH } from './record-batch';
import {
  AddPartitionsToTxn,
  CONCURRENT_TRANSACTIONS,
  EndTxn,
  FindTransactionCoordinator,
  InitProducerId,
  Produce,
} from './requests';
import type { TrueLog } from './true-log';

export type Manner = 'plain' | 'committed' | 'aborted';

interface Identity {
  transactionalId: string;
  producerId: number;
  epoch: number;
}

/** Makes `__transaction_state` if the broker has none, which takes seconds. */
export async function prepareTransactions(connection: BrokerConnection): Promise<void> {
  const request = { transactionalId: 'first' };
  await waitFor('a transaction coordinator', async () => {
    await connection.send(FindTransactionCoordinator, request);
    return (await connection.send(InitProducerId, request)).errorCode === ErrorCode.NONE;
  });
}

/** Writes to every partition of one topic, and notes where the broker put each batch. */
export class Producer {
  private identity: Identity | null = null;
  private readonly sequences = new Map<TrueLog, number>();

  constructor(
    private readonly connection: BrokerConnection,
    private readonly topic: string,
    private readonly logs: readonly TrueLog[],
  ) {}

  async write(count: number, manner: Manner): Promise<void> {
    if (count === 0) return;
    const identity = manner === 'plain' ? null : await this.begin();
    for (let left = count; left > 0; left -= MOST_RECORDS_IN_BATCH)
      await this.send(Math.min(left, MOST_RECORDS_IN_BATCH), identity, manner !== 'aborted');
    if (!identity) return;
    const ended = await this.connection.send(EndTxn, { ...identity, commits: manner === 'committed' });
    assertDone('Ending a transaction', ended);
  }

  private async begin(): Promise<Identity> {
    const { connection, topic: name } = this;
    if (!this.identity) {
      const reply = await connection.send(InitProducerId, { transactionalId: name });
      assertDone('Naming a producer', reply);
      this.identity = { transactionalId: name, producerId: reply.producerId, epoch: reply.epoch };
    }
    const request = { ...this.identity, topics: [{ name, partitions: [...this.logs.keys()] }] };
    const answers = await waitFor('the last transaction to end', async () => {
      const partitions = (await connection.send(AddPartitionsToTxn, request)).topics[0]?.partitions ?? [];
      return partitions.every(({ errorCode }) => errorCode !== CONCURRENT_TRANSACTIONS) && partitions;
    });
    for (const answer of answers) assertDone('Beginning a transaction', answer);
    return this.identity;
  }

  private async send(count: number, identity: Identity | null, isReadable: boolean): Promise<void> {
    const timestamp = Date.now();
    const partitions = this.logs.map((log) => {
      const sequence = this.sequences.get(log) ?? 0;
      if (identity) this.sequences.set(log, sequence + count);
      const records = encodeBatch(count, timestamp, identity && { ...identity, sequence });
      return { partition: log.partition, records };
    });
    const { topics } = await this.connection.send(Produce, {
      transactionalId: identity?.transactionalId ?? null,
      topics: [{ name: this.topic, partitions }],
    });
    for (const answer of topics[0]?.partitions ?? []) {
      assertDone(`Writing to ${this.topic}`, answer);
      if (isReadable)
        this.logs[answer.partition]?.add({ from: answer.base, to: answer.base + count, timestamp });
    }
  }
}
