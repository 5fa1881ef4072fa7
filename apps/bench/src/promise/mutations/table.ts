import type { SourceEdit } from '../../harness/bundle';

/** A fault that the simulation must find. */
export interface Mutation {
  name: string;
  /** The promise that must break, counting from 1 in `PROMISES`. */
  promise: 1 | 2 | 3 | 4 | 5 | 6 | 7;
  /** Takes the fix out of the product's source. */
  edit: SourceEdit;
  /** Played before all others. It spares a rare fault the search, for as long as that seed shows it. */
  seed?: number;
}

export const MUTATIONS: readonly Mutation[] = [
  {
    name: "A poll's losses are not saved",
    promise: 2,
    edit: {
      file: 'packages/store/src/write/records.ts',
      find: 'await writeLosses(tx, lease, losses);',
      put: '',
    },
  },
];
