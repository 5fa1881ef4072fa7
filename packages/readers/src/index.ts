export { configuredSources } from './open-source';
export { pushedSource } from './pushed-source';
export type { Findings, ReaderSource } from './source';
export { SourceWatch } from './source-watch';
export { withReaders } from './with-readers';
