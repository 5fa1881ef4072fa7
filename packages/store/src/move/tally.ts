import { createHash } from 'node:crypto';

/** A row as PostgreSQL reads it. Both databases' drivers give the same text for the same value. */
export type RowText = (string | null)[];

function toText(value: unknown): string | null {
  if (value === null) return null;
  if (typeof value === 'boolean') return value ? '1' : '0';
  return Buffer.isBuffer(value) ? `\\x${value.toString('hex')}` : String(value);
}

/** The count and checksum of rows, in whatever order they come. */
export class Tally {
  rows = 0;
  characters = 0;
  private checksum = 0n;

  add(values: readonly unknown[]): RowText {
    const row = values.map(toText);
    const json = JSON.stringify(row);
    this.rows += 1;
    this.characters += json.length;
    this.checksum += createHash('sha256').update(json).digest().readBigUInt64BE();
    return row;
  }

  equals(other: Tally): boolean {
    return this.rows === other.rows && this.checksum === other.checksum;
  }
}
