import { printable } from '../../text/printable';
import type { AlertSubject } from '../alert';

const LONGEST_NAME = 100;

/** Group names have no limit of their own, and one must not push the deadline out of a title. */
export function shortName(name: string): string {
  const characters = Array.from(printable(name));
  return characters.length > LONGEST_NAME
    ? `${characters.slice(0, LONGEST_NAME - 1).join('')}…`
    : characters.join('');
}

export function readerOnTopic({ group, topic }: AlertSubject): string {
  return group === null ? `readers of ${topic}` : `${shortName(group)} on ${topic}`;
}
