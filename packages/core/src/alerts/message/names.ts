import { shortName } from '../../text/printable';
import type { AlertSubject } from '../alert';

export function readerOnTopic({ group, topic }: AlertSubject): string {
  return group === null ? `readers of ${topic}` : `${shortName(group)} on ${topic}`;
}
