import { RE2JS } from 're2js';
import { isHidden } from './connector';

const LONGEST_PATTERN = 100_000;

export type TopicTest = (topic: string) => boolean;

/**
 * Java's regular expression, on an engine that no pattern can hang. Null for one that it cannot take, such as a
 * lookahead.
 */
export function topicPattern(source: string): TopicTest | null {
  if (source.length > LONGEST_PATTERN || isHidden(source)) return null;
  try {
    const pattern = RE2JS.compile(source);
    return (topic) => pattern.testExact(topic);
  } catch {
    return null;
  }
}

export function splitList(list: string): string[] {
  return list.split(',').map((item) => item.trim());
}
