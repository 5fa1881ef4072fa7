import type { ConnectSettings } from '@tideline/core';
import type { ReaderSource } from '../source';

export function connectSource({ name }: ConnectSettings): ReaderSource {
  return { name, read: () => Promise.reject(new Error('this type of reader cannot be read yet')) };
}
