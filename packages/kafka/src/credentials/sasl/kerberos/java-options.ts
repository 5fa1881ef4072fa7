import { UserError } from '@tideline/core';
import { decodeJavaText, readSmallFile } from '../../files/small-file';
import { type Jaas, parseJaas } from '../jaas';

/** Quoted values and comments, which may hold braces; or the entry that Kafka's clients use. */
const CLIENT_ENTRY =
  /"(?:[^"\\]|\\.)*"|\/\*.*?(?:\*\/|$)|\/\/[^\n]*|\bKafkaClient\s*\{((?:"(?:[^"\\]|\\.)*"|[^"}])*)\}/gs;

/** Kafka's tools are told of Kerberos files by `-D` options in this variable, and not in the client file. */
export function javaOption(
  name: 'java.security.auth.login.config' | 'java.security.krb5.conf',
): string | undefined {
  const options = (process.env.KAFKA_OPTS ?? '').matchAll(/-D([\w.]+)==?(?:"([^"]*)"|(\S+))/g);
  const [, , quoted, bare] = [...options].findLast(([, given]) => given === name) ?? [];
  return quoted ?? bare;
}

export async function readJaasFile(path: string): Promise<Jaas> {
  const text = decodeJavaText(await readSmallFile(path, "KAFKA_OPTS's JAAS file")).replace(/\r\n?/g, '\n');
  const entry = [...text.matchAll(CLIENT_ENTRY)].find(([, body]) => body !== undefined)?.[1];
  if (entry === undefined) throw new UserError(`${path} has no entry KafkaClient { … }`);
  try {
    return parseJaas(entry);
  } catch (error) {
    throw new UserError(`${path}: ${(error as Error).message.replace('sasl.jaas.config', 'KafkaClient')}`);
  }
}
