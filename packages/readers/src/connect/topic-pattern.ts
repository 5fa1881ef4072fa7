import { RE2JS } from 're2js';
import { isHidden } from './connector';

const LONGEST_PATTERN = 100_000;
const MOST_KEPT_PATTERNS = 1000;
const MOST_KEPT_ANSWERS = 50_000;

export type TopicTest = (topic: string) => boolean;

/** Each poll asks every mirror about every topic, and the engine takes about 10 µs for an answer. */
const kept = new Map<string, TopicTest | null>();

/**
 * Java's regular expression, on an engine that no pattern can hang. Null for one that it cannot take, such as a
 * lookahead.
 */
export function topicPattern(source: string): TopicTest | null {
  if (source.length > LONGEST_PATTERN || isHidden(source)) return null;
  if (kept.size > MOST_KEPT_PATTERNS) kept.clear();
  if (!kept.has(source)) kept.set(source, compile(source));
  return kept.get(source) ?? null;
}

function compile(source: string): TopicTest | null {
  try {
    const pattern = RE2JS.compile(source);
    const answers = new Map<string, boolean>();
    return (topic) => {
      if (answers.size > MOST_KEPT_ANSWERS) answers.clear();
      if (!answers.has(topic)) answers.set(topic, pattern.testExact(topic));
      return answers.get(topic) === true;
    };
  } catch {
    return null;
  }
}

export function splitList(list: string): string[] {
  return list.split(',').map((item) => item.trim());
}
