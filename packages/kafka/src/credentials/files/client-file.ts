import { UserError } from '@tideline/core';
import { getProperties } from 'properties-file';
import { attempt } from '../attempt';
import { isKnown, keyOf } from '../known-keys';
import { decodeJavaText } from './small-file';

type Entry = [key: string, value: string];

interface Section {
  /** Empty above the first heading. */
  name: string;
  entries: Entry[];
}

const JAVA_ONLY = /^[ \t]*(sasl\.jaas\.config|ssl\.truststore\.|config\.providers)/im;
const LIBRDKAFKA_ONLY =
  /^[ \t]*(sasl\.(username|password|mechanisms|kerberos\.(keytab|principal)|oauthbearer\.(method|client\.secret))|ssl\.(ca|key|certificate)\.(location|pem)|metadata\.broker\.list)[ \t]*[=:]/im;
const HEADING = /^[ \t]*\[([\w .-]*)\][ \t]*(?:[#;].*)?$/m;
/** JSON, a dictionary from code, a shell's variables or kcat's flags, which Java's parser would take for settings. */
const OTHER_SYNTAX = /^[ \t{]*(["'][a-z]+\.[\w.]+["'][ \t]*:|export[ \t]+\w+=|-X[ \t])/m;

export function isLibrdkafkaKey(key: string): boolean {
  return LIBRDKAFKA_ONLY.test(`${key}=`);
}

/**
 * The settings of a Java `client.properties` or a librdkafka file; of two for one key, the later wins. The formats
 * differ in one way that matters: a backslash, as in a password, is an escape to Java and a plain character to librdkafka.
 */
export function parseClientFile(bytes: Buffer, name: string): Entry[] {
  const text = decodeJavaText(bytes).replace(/\r\n?/g, '\n');
  if (text.includes('\0') || text.trimStart().startsWith('-----BEGIN')) {
    throw new UserError(`${name} is not a properties file; a key store or keytab is named inside one`);
  }
  if (OTHER_SYNTAX.test(text)) {
    throw new UserError(
      `${name} is JSON, code or a script; write each setting as KEY=VALUE on a line of its own`,
    );
  }
  const isLibrdkafka = LIBRDKAFKA_ONLY.test(text) && !JAVA_ONLY.test(text);
  const parts = ['', ...text.split(HEADING)];
  const sections: Section[] = [];
  for (let index = 0, firstLine = 1; index < parts.length; index += 2) {
    const [heading = '', body = ''] = parts.slice(index, index + 2);
    const entries = isLibrdkafka ? parseLibrdkafka(body, name, firstLine) : parseJava(body, name);
    sections.push({ name: heading.trim().toLowerCase(), entries });
    firstLine += body.split('\n').length - 1;
  }
  return mergeSections(sections, name);
}

function parseJava(text: string, name: string): Entry[] {
  // A copy from a page leaves spaces after the backslash that continues a line.
  const properties = attempt(
    () => getProperties(text.replace(/([ \t]\\)[ \t]+$/gm, '$1')),
    `${name} has a malformed \\u escape; write a backslash as \\\\`,
  );
  const entries = Object.entries(properties);
  const endsLogin = (written: string): boolean => written.trimEnd().endsWith(';');
  // Without its options, a login would be made as whoever the machine or the ticket cache is.
  if (
    !endsLogin(properties['sasl.jaas.config'] ?? ';') &&
    entries.some((entry) => endsLogin(entry.join('')))
  ) {
    throw new UserError(`${name}: each line of sasl.jaas.config but its last must end with a backslash`);
  }
  return entries;
}

/** With the comments and colons of an INI file, and the fence of a block that was copied from a page. */
function parseLibrdkafka(text: string, name: string, firstLine: number): Entry[] {
  return text.split('\n').flatMap((line, index): Entry[] => {
    if (/^\s*([#!;]|```|$)/.test(line)) return [];
    const mark = line.search(/[=:]/);
    if (mark < 0) throw new UserError(`${name}, line ${firstLine + index}: expected KEY=VALUE`);
    return [[line.slice(0, mark), line.slice(mark + 1)]];
  });
}

/**
 * As Confluent's guides use them: `[consumer]` adds to `[default]`. Other sections that disagree are the profiles of
 * several clusters, and mixing them could send one's password to another.
 */
function mergeSections(sections: readonly Section[], file: string): Entry[] {
  const named = (pattern: RegExp): Entry[] =>
    sections.filter(({ name }) => pattern.test(name)).flatMap(({ entries }) => entries);
  const common = sections.filter(({ name }) => !/^(producer|consumer)$|registry/.test(name));
  const seen = new Map<string, { section: string; value: string }>();
  for (const { name: section, entries } of common) {
    for (const [written, value] of entries) {
      const key = keyOf(written);
      const earlier = seen.get(key);
      if (isKnown(key) && earlier && earlier.section !== section && earlier.value !== value.trim()) {
        throw new UserError(`${file} sets ${key} again in [${section}]; give each cluster a file of its own`);
      }
      seen.set(key, { section, value: value.trim() });
    }
  }
  return [...named(/^producer$/), ...common.flatMap(({ entries }) => entries), ...named(/^consumer$/)];
}
