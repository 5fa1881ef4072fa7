import { fromStoredText, toStoredText } from '../database/text';
import { type ByteReader, type ByteWriter, DamagedDataError } from './bytes';

/** Common names, stored as their positions here, so only append. Any other is spelt out. */
const WORDS = `
  start end sizeBytes bytesRemoved bytesWritten segments committed lagAgeMs headroomMs windowMs status activity
  lag lost unreadBytes retentionUsed bareHeadroomMs readRecordsPerSecond writeRecordsPerSecond members diskBytes
  largestPartitionBytes writeBytesPerSecond oldestRecordAgeMs retentionMs retentionBytes partitionCount
  reason limit earliestLossAt expectedLossAt estimated timeToLossMs timeToCatchUpMs neededRecordsPerSecond
  group topic topicId firstSeenAt lastProgressAt dormant retired risk rule partitionsCovered sizeLimitChecked
  commitExpiry commitsGoneAt lossId partitions name labels runbookUrl pageDormant warningMs criticalMs at exact
  partition owner clientId host blockedByTransaction segmentMap source spans from to expiresAt active internal
  error config segmentsSource readers findings segmentBytes segmentMs deletes compacts tiered leader replicas
  broker path peakBytesPerSecond oldestRecordAt kind severity message type state id assignment stepMs values
  critical warning unknown recovering ok stopped stalled falling-behind rewound keeping-up caught-up
  retention.ms retention.bytes disk wire jmx estimate unlimited default classic Stable Empty
  standing alive idle named doubt mayBeMarkers sizeLimitObserved inherited raisedFrom hold
  cause summary nextStep debt waitMs patienceMs ageMs stalledSince stalledForMs maxLagAgeMs pageStalled pageLagAge lossCertainty
  readerType consumer-group staleSince worstLagAgeMs heldMs sizeWindowMs cutDoubt info`
  .trim()
  .split(/\s+/);

/** By way of an object, whose keys V8 interns: a field's name is then found without comparing its letters. */
const POSITIONS = new Map(
  Object.entries(Object.fromEntries(WORDS.map((word, position) => [word, position]))),
);

export function writeWord(writer: ByteWriter, word: string): void {
  const position = POSITIONS.get(word);
  writer.unsigned(position === undefined ? 0 : position + 1);
  if (position === undefined) writer.text(toStoredText(word));
}

export function readWord(reader: ByteReader): string {
  const code = reader.unsigned();
  const word = code === 0 ? fromStoredText(reader.text()) : WORDS[code - 1];
  if (word === undefined) throw new DamagedDataError('it holds a name that this version does not know');
  return word;
}
