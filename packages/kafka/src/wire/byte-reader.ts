/** Bounds the memory that one message can claim once decoded. */
export const MAX_ITEMS_PER_MESSAGE = 5_000_000;

export class MalformedMessage extends Error {
  override readonly name = 'MalformedMessage';
}

/** Big-endian reads that never pass the end of the buffer. */
export class ByteReader {
  private readonly view: DataView;
  private position = 0;
  private items = 0;

  constructor(private readonly buffer: Buffer) {
    this.view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }

  /** Steps over `length` bytes and returns where they begin. */
  skip(length: number): number {
    const start = this.position;
    if (length < 0 || length > this.buffer.length - start) {
      throw new MalformedMessage(`a field of ${length} bytes does not fit at byte ${start}`);
    }
    this.position = start + length;
    return start;
  }

  /** Checks a list's declared length before anything is allocated for it. */
  claimItems(count: number): void {
    if (count < 0 || count > this.buffer.length - this.position) {
      throw new MalformedMessage(`a list of ${count} items does not fit at byte ${this.position}`);
    }
    this.items += count;
    if (this.items > MAX_ITEMS_PER_MESSAGE) {
      throw new MalformedMessage(`it holds more than the limit of ${MAX_ITEMS_PER_MESSAGE} items`);
    }
  }

  int8(): number {
    return this.view.getInt8(this.skip(1));
  }

  int16(): number {
    return this.view.getInt16(this.skip(2));
  }

  int32(): number {
    return this.view.getInt32(this.skip(4));
  }

  int64(): bigint {
    return this.view.getBigInt64(this.skip(8));
  }

  int64Number(): number {
    const start = this.skip(8);
    return this.view.getInt32(start) * 2 ** 32 + this.view.getUint32(start + 4);
  }

  unsignedVarint(): number {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.view.getUint8(this.skip(1));
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    throw new MalformedMessage(`a number before byte ${this.position} is too long`);
  }

  text(length: number, encoding: 'utf8' | 'base64url'): string {
    const start = this.skip(length);
    return length === 0 ? '' : this.buffer.toString(encoding, start, start + length);
  }

  bytes(length: number): Buffer {
    const start = this.skip(length);
    return this.buffer.subarray(start, start + length);
  }

  skipTaggedFields(): void {
    for (let left = this.unsignedVarint(); left > 0; left--) {
      this.unsignedVarint();
      this.skip(this.unsignedVarint());
    }
  }
}
