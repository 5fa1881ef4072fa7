import { X509Certificate } from 'node:crypto';
import {
  type Address,
  type ClusterSettings,
  formatAddress,
  parseBrokerAddress,
  UserError,
} from '@tideline/core';
import { type Connection, loadConnection } from '../credentials';
import type { BrokerConnection } from '../wire/broker-connection';
import { checkApis } from './apis';
import { noteExpiry } from './certificate-expiry';
import { type Diagnosis, Notes } from './diagnosis';
import { grantFor } from './grant';
import { checkHoldLogin } from './hold-login';
import { checkPermissions } from './permissions';
import { type Reached, reach } from './reach';
import { tryReading } from './trial-reading';

const LONGEST_STEP_MS = 10_000;

/** Tests the way to a cluster step by step, stopping where nothing further could work. It changes nothing. */
export async function diagnoseCluster(settings: ClusterSettings, timeoutMs: number): Promise<Diagnosis> {
  const notes = new Notes();
  const stepMs = Math.min(timeoutMs, LONGEST_STEP_MS);
  const prepared = await checkSettings(settings, notes);
  const advertised =
    prepared && (await checkBootstrap(prepared.bootstrap, prepared.connection, stepMs, notes));
  if (!prepared || !advertised) return notes.conclude(settings.name);

  const brokers = await checkBrokers(advertised, prepared.connection, stepMs, notes);
  const [first] = brokers;
  if (!first) return notes.conclude(settings.name);
  try {
    checkApis([...brokers.values()], notes);
    const refused = await checkPermissions(first[1], first[0], stepMs, notes);
    if (refused.length > 0) notes.grant = await grantFor(refused, settings, prepared.connection);
  } finally {
    for (const broker of brokers.values()) broker.close();
  }
  const snapshot = await tryReading(settings, timeoutMs, notes);
  if (snapshot.error === null) await checkHoldLogin(settings, prepared.bootstrap, snapshot, timeoutMs, notes);
  return notes.conclude(settings.name);
}

async function checkSettings(
  settings: ClusterSettings,
  notes: Notes,
): Promise<{ connection: Connection; bootstrap: Address[] } | null> {
  const subject = settings.commandConfig ?? 'client';
  try {
    const connection = await loadConnection(settings);
    const bootstrap = connection.brokers.map(parseBrokerAddress);
    const { protocol, mechanism, ssl } = connection;
    notes.add('settings', 'ok', subject, mechanism ? `${protocol} with ${mechanism}` : protocol);
    if (typeof ssl?.cert === 'string')
      noteExpiry(notes, 'client', 'certificate', new X509Certificate(ssl.cert));
    return { connection, bootstrap };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.add('settings', 'failed', subject, error.message);
    return null;
  }
}

/** Returns the brokers that the cluster advertises; null when no address answered. */
async function checkBootstrap(
  addresses: readonly Address[],
  connection: Connection,
  timeoutMs: number,
  notes: Notes,
): Promise<Advertised | null> {
  const attempts = await Promise.all(addresses.map((address) => reach(address, connection, timeoutMs)));
  const advertised = attempts.find(({ open }) => open)?.open?.advertised ?? null;
  for (const attempt of attempts) {
    attempt.open?.broker.close();
    // One bootstrap address that answers is enough.
    for (const { step, outcome, subject, detail } of attempt.notes.checks) {
      notes.add(step, advertised && outcome === 'failed' ? 'warning' : outcome, subject, detail);
    }
  }
  if (advertised?.length === 0)
    notes.add('broker', 'failed', 'cluster', 'it advertises no broker on this listener');
  return advertised;
}

type Advertised = NonNullable<Reached['open']>['advertised'];

/** Returns the open connections by broker id. */
async function checkBrokers(
  advertised: Advertised,
  connection: Connection,
  timeoutMs: number,
  notes: Notes,
): Promise<Map<number, BrokerConnection>> {
  const attempts = await Promise.all(
    advertised
      .toSorted((a, b) => a.id - b.id)
      .map(async ({ id, host, port }) => ({
        id,
        address: formatAddress({ host, port }),
        ...(await reach({ host, port }, connection, timeoutMs)),
      })),
  );
  const brokers = new Map<number, BrokerConnection>();
  for (const { id, address, open, notes: steps } of attempts) {
    const trouble = steps.checks.findLast(({ outcome }) => outcome !== 'ok');
    if (open) {
      brokers.set(id, open.broker);
      notes.add(
        'broker',
        trouble?.outcome ?? 'ok',
        `broker ${id}`,
        `${address}: ${trouble?.detail ?? 'answers'}`,
      );
    } else {
      const detail = `Bootstrap worked; broker ${id} advertises ${address}, which is unreachable: ${trouble?.detail}`;
      notes.add('broker', 'failed', `broker ${id}`, detail);
      notes.missing.add(
        `The partitions that broker ${id} leads and the groups that it coordinates; see its advertised.listeners.`,
      );
    }
  }
  return brokers;
}
