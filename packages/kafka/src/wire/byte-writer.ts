/** Big-endian writes into a buffer that grows. */
export class ByteWriter {
  private buffer = Buffer.alloc(512);
  private view = new DataView(this.buffer.buffer);
  private length = 0;

  /** Makes room and returns where it begins. It may replace `buffer` and `view`, so call it first. */
  private reserve(size: number): number {
    const start = this.length;
    this.length += size;
    if (this.length > this.buffer.length) {
      const larger = Buffer.alloc(this.length * 2);
      this.buffer.copy(larger, 0, 0, start);
      this.buffer = larger;
      this.view = new DataView(larger.buffer);
    }
    return start;
  }

  int8(value: number): void {
    const start = this.reserve(1);
    this.view.setInt8(start, value);
  }

  int16(value: number): void {
    const start = this.reserve(2);
    this.view.setInt16(start, value);
  }

  int32(value: number): void {
    const start = this.reserve(4);
    this.view.setInt32(start, value);
  }

  int64(value: bigint): void {
    const start = this.reserve(8);
    this.view.setBigInt64(start, value);
  }

  int64Number(value: number): void {
    const whole = Math.floor(value);
    this.int32(Math.floor(whole / 2 ** 32));
    this.int32(whole | 0);
  }

  unsignedVarint(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.int8((rest & 0x7f) | 0x80);
    this.int8(rest);
  }

  bytes(value: Buffer): void {
    const start = this.reserve(value.length);
    value.copy(this.buffer, start);
  }

  text(value: string, byteLength: number): void {
    const start = this.reserve(byteLength);
    this.buffer.write(value, start);
  }

  finish(): Buffer {
    return this.buffer.subarray(0, this.length);
  }
}
