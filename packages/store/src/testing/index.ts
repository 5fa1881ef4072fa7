export { type HangingProxy, startHangingProxy } from './hanging-proxy';
export { startPgBouncer } from './pgbouncer';
export { type PostgresServer, startPostgres } from './postgres-server';
