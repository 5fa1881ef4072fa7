export { checkLogins } from './check-logins';
export { type Connection, loadConnection } from './load-connection';
