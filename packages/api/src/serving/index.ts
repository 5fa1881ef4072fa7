export * from './chunks';
export * from './poll-cache';
