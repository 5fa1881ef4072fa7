import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { Select } from '../ui/choices';
import { useAppState } from './app-state';

const PARSERS = { cluster: parseAsString };

/** Undefined is all clusters. */
export function useClusterFilter(): string | undefined {
  return useQueryStates(PARSERS)[0].cluster ?? undefined;
}

export function ClusterFilter(): ReactNode {
  const [{ cluster }, set] = useQueryStates(PARSERS);
  const names = new Set(useAppState().overview.data?.clusters.map((one) => one.cluster));
  if (cluster === null && names.size < 2) return null;
  if (cluster !== null) names.add(cluster);
  return (
    <Select
      label="Cluster"
      value={cluster ?? ''}
      options={[
        { value: '', label: 'All clusters' },
        ...Array.from(names, (name) => ({ value: name, label: name })),
      ]}
      onChange={(name) => set({ cluster: name || null })}
    />
  );
}
