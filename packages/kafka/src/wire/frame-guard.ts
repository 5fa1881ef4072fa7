import { type Address, formatBytes } from '@tideline/core';
import { WireError } from './wire-error';

/** Kafka's own default limit on a request; the metadata of 100,000 partitions takes about 5 MiB. */
export const MAX_REPLY_BYTES = 100 * 1024 * 1024;
/** The first reply lists API versions in under 1 KiB, so a larger one comes from something else. */
const MAX_FIRST_REPLY_BYTES = 64 * 1024;
const LENGTH_BYTES = 4;
const CORRELATION_ID_BYTES = 4;
const TLS_ALERT_PREFIX = 0x1503;

/** Follows the length prefixes of a connection's replies, to refuse a wrong one before it is buffered. */
export class FrameGuard {
  private bodyBytesLeft = 0;
  private lengthBytesRead = 0;
  private length = 0;
  private first = true;

  constructor(private readonly address: Address) {}

  /** Throws `WireError`. */
  inspect(chunk: Buffer): void {
    let position = 0;
    while (position < chunk.length) {
      if (this.bodyBytesLeft > 0) {
        const step = Math.min(this.bodyBytesLeft, chunk.length - position);
        this.bodyBytesLeft -= step;
        position += step;
      } else {
        this.length = this.length * 256 + chunk.readUInt8(position++);
        if (++this.lengthBytesRead === LENGTH_BYTES) this.beginFrame(this.length);
      }
    }
  }

  private beginFrame(length: number): void {
    if (this.first && length >>> 16 === TLS_ALERT_PREFIX) {
      throw new WireError(
        'tls',
        this.address,
        'the listener expects TLS; set security.protocol to SSL or SASL_SSL',
      );
    }
    if (length < CORRELATION_ID_BYTES || (this.first && length > MAX_FIRST_REPLY_BYTES)) {
      throw new WireError('not-kafka', this.address, 'what answers there is not a Kafka broker');
    }
    if (length > MAX_REPLY_BYTES) {
      const reason = `a reply of ${formatBytes(length)} is over the limit of ${formatBytes(MAX_REPLY_BYTES)}`;
      throw new WireError('too-large', this.address, reason);
    }
    this.first = false;
    this.bodyBytesLeft = length;
    this.length = 0;
    this.lengthBytesRead = 0;
  }
}
