export * from '../messages';
export * from './api';
export * from './broker-connection';
export * from './codec';
export * from './error-codes';
export { type ConnectionOptions, stopIdleTimerLoop } from './kafkajs-seam';
export * from './schema';
export * from './wire-error';
