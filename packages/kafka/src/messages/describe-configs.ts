import { defineApi } from '../wire/api';
import {
  array,
  bool,
  int8,
  int16,
  int32,
  nullable,
  since,
  string,
  structs,
  until,
  unused,
} from '../wire/schema';

export const TOPIC_RESOURCE = 2;
export const BROKER_RESOURCE = 4;
/** A setting's `source`. Those above it are the broker's, and 0 is unknown. */
export const SET_ON_TOPIC = 1;

export const DescribeConfigs = defineApi({
  name: 'DescribeConfigs',
  key: 32,
  versions: { min: 0, max: 4 },
  flexibleSince: 4,
  request: {
    resources: structs({ type: int8, name: string, keys: nullable(array(string)) }),
    includeSynonyms: since(1, unused(bool)),
    includeDocumentation: since(3, unused(bool)),
  },
  response: {
    throttleMs: unused(int32),
    resources: structs({
      errorCode: int16,
      errorMessage: unused(nullable(string)),
      type: unused(int8),
      name: string,
      configs: structs({
        name: string,
        value: nullable(string),
        readOnly: unused(bool),
        isDefault: until(0, bool),
        source: since(1, int8),
        sensitive: unused(bool),
        synonyms: since(1, unused(structs({ name: string, value: nullable(string), source: int8 }))),
        type: since(3, unused(int8)),
        documentation: since(3, unused(nullable(string))),
      }),
    }),
  },
});
