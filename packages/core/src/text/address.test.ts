import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatAddress, parseBrokerAddress } from './address';

describe('addresses', () => {
  it('read back as they are written', () => {
    const addresses = fc.record({
      host: fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()),
      port: fc.integer({ min: 1, max: 65_535 }),
    });
    fc.assert(
      fc.property(
        addresses,
        (address) => void expect(parseBrokerAddress(formatAddress(address))).toEqual(address),
      ),
      { seed: 3 },
    );
    expect(parseBrokerAddress('SASL_SSL://kafka:9093')).toEqual({ host: 'kafka', port: 9093 });
    expect(parseBrokerAddress('[fe80::1%eth0]:9093')).toEqual({ host: 'fe80::1%eth0', port: 9093 });
  });

  it('are read or refused, whatever the text', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a[]:/ 09%', '://', ':9092') });
    const property = fc.property(text, (address) => {
      let port: number;
      try {
        port = parseBrokerAddress(address).port;
      } catch (error) {
        expect((error as Error).message).toContain('is not HOST:PORT');
        return;
      }
      expect(port).toBeGreaterThanOrEqual(1);
      expect(port).toBeLessThanOrEqual(65_535);
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  it.each([
    'kafka',
    'kafka:0',
    'kafka:65536',
    ':9092',
    '::1:9092',
    'a b:1',
    'a,b:1',
    '[1::2::3]:1',
    '[kafka]:1',
  ])('%s is refused', (text) => {
    expect(() => parseBrokerAddress(text)).toThrow(/is not HOST:PORT/);
  });
});
