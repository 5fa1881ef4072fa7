import { DEFAULT_OUTAGE, UNOWNED } from '@tideline/core';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useClusterFilter } from '../../shell/cluster-filter';
import { PageLink } from '../../shell/links';
import { teamLabel, useTeamFilter, useTeams } from '../../shell/team-filter';
import { Select } from '../../ui/choices';

export const PAGE_SIZE = 10;

const OUTAGES = ['6h', '1d', '2d', '62h', '3d', '7d'] as const;
type Outage = (typeof OUTAGES)[number];
const OUTAGE = parseAsStringLiteral(OUTAGES).withDefault(DEFAULT_OUTAGE.text);

export function useScope(): { cluster: string | undefined; team: string | undefined } {
  return { cluster: useClusterFilter(), team: useTeamFilter() };
}

export function useOutage(): Outage {
  return useQueryState('outage', OUTAGE)[0];
}

export function OutageChoice(): ReactNode {
  const [outage, setOutage] = useQueryState('outage', OUTAGE);
  const options = OUTAGES.map((value) => ({
    value,
    label: value === '62h' ? 'Allow a weekend' : `Allow a ${value} outage`,
  }));
  return <Select label="Outage allowance" value={outage} options={options} onChange={setOutage} />;
}

/** Leads to the team's own review. */
export function TeamCell({ team }: { team: string | null }): ReactNode {
  const [hasTeams, cluster, outage] = [useTeams().length > 0, useClusterFilter(), useOutage()];
  if (!hasTeams) return 'All';
  return (
    <PageLink
      path="/review"
      params={{ team: team ?? UNOWNED, outage, ...(cluster && { cluster }) }}
      className="row-link"
    >
      {teamLabel(team)}
    </PageLink>
  );
}
