import { defineApi } from '../wire/api';
import { bool, int8, int16, int32, nullable, string, structs, unused } from '../wire/schema';

export const SET = 0;
export const DELETE = 1;

/** The one request that writes. It is kept apart from the messages, and no connection pool will send it. */
export const IncrementalAlterConfigs = defineApi({
  name: 'IncrementalAlterConfigs',
  key: 44,
  versions: { min: 0, max: 1 },
  flexibleSince: 1,
  request: {
    resources: structs({
      type: int8,
      name: string,
      configs: structs({ name: string, operation: int8, value: nullable(string) }),
    }),
    validateOnly: bool,
  },
  response: {
    throttleMs: unused(int32),
    resources: structs({
      errorCode: int16,
      errorMessage: nullable(string),
      type: unused(int8),
      name: string,
    }),
  },
});
