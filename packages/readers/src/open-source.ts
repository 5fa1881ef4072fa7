import type { ClusterSettings, ReaderSettings } from '@tideline/core';
import { connectSource } from './connect/connect-source';
import type { ReaderSource } from './source';
import { sparkSource } from './spark/spark-source';

export function configuredSources({ readers }: Pick<ClusterSettings, 'readers'>): ReaderSource[] {
  return readers.map((settings: ReaderSettings) =>
    settings.type === 'spark' ? sparkSource(settings) : connectSource(settings),
  );
}
