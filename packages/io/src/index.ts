export { basicAuthorization, callHttp, type HttpReply } from './http';
export { decodeText } from './text';
export { waitAtMost } from './wait';
