import { UserError } from '@tideline/core';
import { getProperties } from 'properties-file';
import { decodeJavaText } from './small-file';

const JAVA_ONLY = /^[ \t]*(sasl\.jaas\.config|ssl\.truststore\.|config\.providers)/im;
const LIBRDKAFKA_ONLY =
  /^[ \t]*(sasl\.(username|password|mechanisms|oauthbearer\.(method|client\.secret))|ssl\.(ca|key|certificate)\.(location|pem)|metadata\.broker\.list)[ \t]*=/im;

export function isLibrdkafkaKey(key: string): boolean {
  return LIBRDKAFKA_ONLY.test(`${key}=`);
}

/**
 * The settings of a Java `client.properties` or a librdkafka file. The two differ in one way that matters: a
 * backslash, as in a password, is an escape to Java and a plain character to librdkafka.
 */
export function parseClientFile(bytes: Buffer, name: string): [key: string, value: string][] {
  const text = decodeJavaText(bytes).replace(/\r\n?/g, '\n');
  if (text.includes('\0') || text.trimStart().startsWith('-----BEGIN')) {
    throw new UserError(`${name} is not a properties file; a key store is named inside one`);
  }
  if (LIBRDKAFKA_ONLY.test(text) && !JAVA_ONLY.test(text)) return parseLibrdkafka(text, name);
  try {
    return Object.entries(getProperties(text));
  } catch {
    throw new UserError(`${name} has a malformed \\u escape; write a backslash as \\\\`);
  }
}

function parseLibrdkafka(text: string, name: string): [string, string][] {
  return text.split('\n').flatMap((line, index): [string, string][] => {
    if (/^\s*([#!]|$)/.test(line)) return [];
    const equals = line.indexOf('=');
    if (equals < 0) throw new UserError(`${name}, line ${index + 1}: expected KEY=VALUE`);
    return [[line.slice(0, equals), line.slice(equals + 1)]];
  });
}
