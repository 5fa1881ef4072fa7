import { expect, test } from 'vitest';
import { Recent } from './recent';

test('keeps the latest items that fit, and counts a replaced one once', () => {
  const recent = new Recent<string, string>(6, (text) => text.length);
  for (const text of ['aa', 'bb', 'aaa', 'cc']) recent.set(text.charAt(0), text);
  expect(recent.values()).toEqual(['aaa', 'cc']);
});
