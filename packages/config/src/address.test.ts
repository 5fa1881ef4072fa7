import { formatAddress } from '@tideline/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brokerAddress, listenAddress } from './address';

const nearAddress = fc
  .array(fc.constantFrom('kafka', '::1', '[', ']', ':', '9092', '0', '65536', 'SSL://', ' ', '@', '.'), {
    maxLength: 5,
  })
  .map((parts) => parts.join(''));

test('any text is refused, or gives an address that reads back the same', () => {
  const property = fc.property(fc.oneof(nearAddress, fc.string({ unit: 'binary' })), (text) => {
    const broker = brokerAddress().safeParse(text);
    if (broker.success) expect(brokerAddress().parse(broker.data)).toBe(broker.data);
    else expect(broker.error.message).toContain('HOST:PORT');
    const listen = listenAddress().safeParse(text);
    if (listen.success) expect(listenAddress().parse(formatAddress(listen.data))).toEqual(listen.data);
    else expect(listen.error.message).toContain('HOST:PORT');
  });
  fc.assert(property, { seed: 1, numRuns: 1000, examples: [['SSL://kafka:9092'], ['[::1]:9092'], ['9092']] });
});
