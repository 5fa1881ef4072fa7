import { expect, it } from 'vitest';
import { decodeText } from './text';

const TEXT = 'pässword: 🌊\r\n';
const utf16 = (): Buffer => Buffer.from(`\ufeff${TEXT}`, 'utf16le');

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte order mark', Buffer.from(`\ufeff${TEXT}`)],
  ['little-endian UTF-16', utf16()],
  ['big-endian UTF-16', utf16().swap16()],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

it.each([
  ['Latin-1', Buffer.from('pässword', 'latin1')],
  ['UTF-16 that is cut short', utf16().subarray(0, -1)],
])('does not guess at %s', (_, bytes) => {
  expect(decodeText(bytes)).toBeNull();
});
