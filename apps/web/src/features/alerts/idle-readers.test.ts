import { expect, test } from 'vitest';
import { idleReaderColumns } from './idle-readers';

test("a page's deadlines count down only while its alert is open, since a raise may have moved them", () => {
  const headers = (hasEnded: boolean): unknown[] =>
    idleReaderColumns('prod', hasEnded).map(({ header }) => header);
  expect(headers(false)).toEqual(['Group on topic', 'Deadline, as paged', 'Time left, as paged']);
  expect(headers(true)).toEqual(['Group on topic', 'Deadline, as paged']);
});
