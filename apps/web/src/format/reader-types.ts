import type { ReaderType } from '@tideline/core';

export const READER_TYPE_LABELS: Record<ReaderType, string> = {
  'consumer-group': 'Consumer group',
  'share-group': 'Share group',
  spark: 'Spark',
  'mirror-maker': 'MirrorMaker',
  pushed: 'Pushed position',
};

export function isKafkaGroup(type: ReaderType): boolean {
  return type === 'consumer-group' || type === 'share-group';
}
