import { DatabaseError } from '../database/errors';

export class DamagedDataError extends DatabaseError {
  constructor(
    readonly fault: string,
    subject = 'Stored data',
  ) {
    super(`${subject} cannot be read: ${fault}.`);
  }
}

/** Null for damaged data; any other failure passes. */
export function unlessDamaged<T>(decode: () => T): T | null {
  try {
    return decode();
  } catch (error) {
    if (error instanceof DamagedDataError) return null;
    throw error;
  }
}

/** Differences of differences of such integers stay exact in a double, zigzag included. */
export function isSmallInteger(value: number): boolean {
  return Number.isInteger(value) && Math.abs(value) <= 2 ** 49;
}

export function zigzag(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}

export function unzigzag(code: number): number {
  return code & 1 ? -(code + 1) / 2 : code / 2;
}

/** Under this length a loop copies text faster than a call into Node, and the length takes one byte. */
const SHORT_TEXT = 48;

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}

export class ByteWriter {
  private buffer = Buffer.allocUnsafe(4096);
  private view = viewOf(this.buffer);
  private length = 0;

  /** Seven bits a byte, the lowest first; up to 2^53. */
  unsigned(value: number): void {
    this.reserve(8);
    const { buffer } = this;
    let { length } = this;
    let rest = value;
    for (; rest > 0x7fffffff; rest = Math.floor(rest / 0x80)) buffer[length++] = (rest & 0x7f) | 0x80;
    let low = rest | 0;
    for (; low > 0x7f; low >>= 7) buffer[length++] = (low & 0x7f) | 0x80;
    buffer[length] = low;
    this.length = length + 1;
  }

  signed(value: number): void {
    this.unsigned(zigzag(value));
  }

  double(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  text(value: string): void {
    if (value.length < SHORT_TEXT && this.ascii(value)) return;
    const size = Buffer.byteLength(value);
    this.unsigned(size);
    this.reserve(size);
    this.length += this.buffer.write(value, this.length);
  }

  /** Starts over. What `written` returned before is overwritten. */
  clear(): this {
    this.length = 0;
    return this;
  }

  get size(): number {
    return this.length;
  }

  cutTo(size: number): void {
    this.length = size;
  }

  written(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  /** Writes nothing and gives false for any other text. */
  private ascii(value: string): boolean {
    this.reserve(1 + value.length);
    const { buffer, length } = this;
    for (let index = 0; index < value.length; index++) {
      const code = value.charCodeAt(index);
      if (code > 0x7f) return false;
      buffer[length + 1 + index] = code;
    }
    buffer[length] = value.length;
    this.length += 1 + value.length;
    return true;
  }

  private reserve(size: number): void {
    if (this.length + size <= this.buffer.length) return;
    this.buffer = Buffer.concat([this.written()], 2 * (this.length + size));
    this.view = viewOf(this.buffer);
  }
}

export class ByteReader {
  private position = 0;

  constructor(private readonly buffer: Buffer) {}

  get remaining(): number {
    return this.buffer.length - this.position;
  }

  unsigned(): number {
    let value = 0;
    // Nearly all numbers fit 28 bits, where integer arithmetic is much quicker.
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    return value + this.highBits();
  }

  private byte(): number {
    const byte = this.buffer[this.position++];
    if (byte === undefined) throw new DamagedDataError('it ends too soon');
    return byte;
  }

  private highBits(): number {
    let value = 0;
    for (let scale = 2 ** 28; scale <= 2 ** 49; scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new DamagedDataError('a number is too long');
  }

  signed(): number {
    return unzigzag(this.unsigned());
  }

  /** How many things follow, each of a byte at least. */
  count(): number {
    const count = this.unsigned();
    this.need(count);
    return count;
  }

  double(): number {
    this.need(8);
    this.position += 8;
    return this.buffer.readDoubleLE(this.position - 8);
  }

  text(): string {
    const size = this.count();
    this.position += size;
    return this.buffer.toString('utf8', this.position - size, this.position);
  }

  need(size: number): void {
    if (size > this.remaining) throw new DamagedDataError('it ends too soon');
  }
}
