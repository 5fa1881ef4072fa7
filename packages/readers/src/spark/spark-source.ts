import type { SparkSettings } from '@tideline/core';
import type { ReaderSource } from '../source';

export function sparkSource({ name }: SparkSettings): ReaderSource {
  return { name, read: () => Promise.reject(new Error('this type of reader cannot be read yet')) };
}
