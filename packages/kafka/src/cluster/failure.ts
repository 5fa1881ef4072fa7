/**
 * - `connect`: no connection could be made.
 * - `request`: a connection broke, or gave no usable answer in time.
 * - `unsupported`: the broker is well but does not offer the request.
 * - `throttled`: the broker is well, but a quota left no time for the request.
 */
export type FailureStage = 'connect' | 'request' | 'unsupported' | 'throttled';

/** An expected failure, returned as a value so that the rest of a read goes on. */
export class Failure {
  constructor(
    readonly stage: FailureStage,
    readonly reason: string,
  ) {}
}
