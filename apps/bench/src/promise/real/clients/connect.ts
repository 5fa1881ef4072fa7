import { parseBrokerAddress } from '@tideline/core';
import { BrokerConnection, ErrorCode, errorName } from '@tideline/kafka/wire';
import type { LabKafka } from '@tideline/lab';

export function connect(kafka: LabKafka, clientId: string): Promise<BrokerConnection> {
  return new BrokerConnection(parseBrokerAddress(kafka.broker(1).address()), { clientId }).open();
}

/** A request that failed would leave the truth in doubt, so it ends the world. */
export function assertDone(what: string, { errorCode }: { errorCode: number }): void {
  if (errorCode !== ErrorCode.NONE) throw new Error(`${what} failed: ${errorName(errorCode)}`);
}
