import type { ConnectionOptions } from 'node:tls';
import { type ClusterSettings, UserError } from '@tideline/core';
import type { KafkaConfig } from 'kafkajs';
import { type ClientProperties, firstWord, loadClientProperties } from './client-properties';
import { isLibrdkafkaKey } from './files/client-file';
import { loadLogin } from './sasl/load-login';
import { loadTls } from './tls/load-tls';

const PROTOCOLS = ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'] as const;
type Protocol = (typeof PROTOCOLS)[number];

const SECURITY_KEY = /^(ssl|sasl)\.|security[._-]?protocol/i;

/** What KafkaJS needs to reach a cluster, and what may be shown of it. */
export interface Connection {
  brokers: string[];
  clientId: string | undefined;
  ssl: ConnectionOptions | undefined;
  sasl: KafkaConfig['sasl'];
  protocol: Protocol;
  /** `AWS_MSK_IAM` for MSK, though it travels as OAUTHBEARER. */
  mechanism: string | null;
  /** Kafka's own tools could not sign in with its client file: that is a kcat file, or not the whole of the login. */
  toolsNeedOwnFile: boolean;
  /** The name by which a broker with default settings knows us in its ACLs, where that can be told. */
  principal(): Promise<string | null>;
}

/**
 * Reads every file again, so that a connection made after a rotation has the new certificate or password. It
 * uses no network (tokens are fetched at sign-in), so a `UserError` from it is a fault of the settings.
 */
export async function loadConnection(settings: ClusterSettings): Promise<Connection> {
  const properties = await loadClientProperties(settings);
  const protocol = protocolOf(properties);
  const listed =
    properties
      .get('bootstrap.servers')
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? [];
  const brokers = settings.brokers.length > 0 ? settings.brokers : listed;
  if (brokers.length === 0)
    throw new UserError('No broker is named: give --brokers, or bootstrap.servers in the client file');

  const tls = protocol.endsWith('SSL') ? await loadTls(properties) : null;
  const login = protocol.startsWith('SASL') ? await loadLogin(properties, brokers) : null;
  return {
    brokers,
    clientId: properties.get('client.id'),
    ssl: tls?.options,
    sasl: login?.sasl,
    protocol,
    toolsNeedOwnFile:
      protocol !== 'PLAINTEXT' &&
      [
        ...Object.keys(settings.properties).filter((key) => SECURITY_KEY.test(key)),
        ...properties.keys.filter(isLibrdkafkaKey),
      ].length > 0,
    mechanism: login?.mechanism ?? null,
    principal: login?.principal ?? (async () => tls?.subject ?? 'ANONYMOUS'),
  };
}

/** Kafka's default is PLAINTEXT, but settings that plainly ask for more are never sent that way. */
function protocolOf(properties: ClientProperties): Protocol {
  const protocol = properties.choice('security.protocol', PROTOCOLS);
  if (protocol) return protocol;
  const hint = properties.keys.find((key) => SECURITY_KEY.test(key));
  if (hint === undefined) return 'PLAINTEXT';
  const problem = hint === 'security.protocol' ? 'is empty' : `is not set, though ${firstWord(hint)} is`;
  throw new UserError(`security.protocol ${problem}; set it to one of ${PROTOCOLS.join(', ')}`);
}
