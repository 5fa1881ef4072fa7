import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { type ConnectionOptions, connect as connectTls } from 'node:tls';
import { type Address, formatAddress, formatDuration } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { Connection } from '../credentials';
import { Metadata } from '../messages';
import { BrokerConnection } from '../wire/broker-connection';
import { socketFailure, WireError } from '../wire/wire-error';
import { noteExpiry } from './certificate-expiry';
import { Notes, type Step } from './diagnosis';

export interface Reached {
  notes: Notes;
  /** Null when a step failed; that step is the last of the notes. */
  open: { broker: BrokerConnection; advertised: readonly (Address & { id: number })[] } | null;
}

/** Connects to one address a layer at a time, so that a failure is laid at the right layer's door. */
export async function reach(address: Address, connection: Connection, timeoutMs: number): Promise<Reached> {
  const notes = new Notes();
  const subject = formatAddress(address);
  const broker = new BrokerConnection(address, connection);
  const inTime = async <T>(work: Promise<T>): Promise<T> => {
    const result = await waitAtMost(timeoutMs, work);
    if (result !== null) return result;
    throw new WireError('timeout', address, `no answer within ${formatDuration(timeoutMs)}`);
  };
  let step: Step = 'name';
  let socket: Socket | undefined;
  try {
    if (!isIP(address.host)) {
      const found = await inTime(lookup(address.host, { all: true }));
      notes.add(step, 'ok', subject, `resolves to ${found.map((entry) => entry.address).join(', ')}`);
    }
    step = 'tcp';
    const startedAt = performance.now();
    socket = connect(address).on('error', () => {});
    await inTime(once(socket, 'connect'));
    notes.add(step, 'ok', subject, `connected in ${Math.ceil(performance.now() - startedAt)} ms`);
    step = 'tls';
    if (connection.ssl) await inTime(shakeHands(socket, address, connection.ssl, notes));
    step = 'kafka';
    await broker.open(timeoutMs);
    const { brokers, clusterId } = await broker.send(Metadata, { topics: [] }, timeoutMs);
    if (connection.mechanism) notes.add('sasl', 'ok', subject, `signed in with ${connection.mechanism}`);
    notes.add(step, 'ok', subject, `answers for cluster ${clusterId ?? 'without an id'}`);
    return { notes, open: { broker, advertised: brokers } };
  } catch (error) {
    broker.close();
    const failure =
      error instanceof WireError ? error : socketFailure(error as Error, address, step === 'tls');
    // TLS 1.3 refuses a client's certificate only after the handshake has seemed to succeed.
    const failedStep = failure.kind === 'tls' || failure.kind === 'sasl' ? failure.kind : step;
    notes.add(failedStep, 'failed', subject, failure.reason);
    return { notes, open: null };
  } finally {
    socket?.destroy();
  }
}

async function shakeHands(
  socket: Socket,
  address: Address,
  ssl: ConnectionOptions,
  notes: Notes,
): Promise<void> {
  const { host } = address;
  const secured = connectTls({ ...ssl, socket, host, ...(!isIP(host) && { servername: host }) });
  await once(
    secured.on('error', () => {}),
    'secureConnect',
  );
  const certificate = secured.getPeerX509Certificate();
  const subject = formatAddress(address);
  if (!secured.authorized)
    notes.add('tls', 'warning', subject, 'the certificate is not verified, as the settings ask');
  if (certificate) noteExpiry(notes, subject, `${secured.getProtocol()}, certificate`, certificate);
}
