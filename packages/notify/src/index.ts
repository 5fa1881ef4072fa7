export { ATTEMPT_TIMEOUT_MS, type SendHttp } from './attempt';
export { RESTATE_EVERY_MS } from './channels/alertmanager';
export { deliver, sendHeartbeat, spacingMs } from './deliver';
export type { Outcome } from './outcome';
