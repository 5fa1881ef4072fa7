import type { ApiOutageTotals, ApiStorageTotals } from '@tideline/api';
import { formatCount } from '@tideline/core';
import type { ReactNode } from 'react';
import { Figure, FiguresPanel } from '../../ui/facts';
import { show } from '../../ui/values';
import { PerMonth } from './money';

export function Headline({
  outages,
  storage,
}: {
  outages: ApiOutageTotals;
  storage: ApiStorageTotals;
}): ReactNode {
  const { readers, failWeekend, unknown } = outages;
  const { cuts, raises } = storage;
  return (
    <FiguresPanel>
      <Figure
        label="Fail a weekend"
        note={`of ${formatCount(readers, 'reader')}${unknown > 0 ? `; ${unknown} not known` : ''}`}
      >
        {show.count(unknown === readers ? null : failWeekend)}
      </Figure>
      <Figure label="Disk" note={<PerMonth amount={storage.costPerMonth} />}>
        {show.bytes(storage.diskBytes)}
      </Figure>
      <Figure label="Growth in the week" note="of one copy">
        {show.byteChange(storage.growthBytes)}
      </Figure>
      <Figure label="Cuts would save" note={<PerMonth amount={cuts.costPerMonth} />}>
        {cuts.topics === 0 ? 'No cuts' : show.bytes(cuts.bytes)}
      </Figure>
      <Figure label="Raises would add" note={<PerMonth amount={raises.costPerMonth} />}>
        {raises.topics === 0 ? 'No raises' : show.bytes(raises.bytes)}
      </Figure>
    </FiguresPanel>
  );
}
