import { DAY, SECOND } from '@tideline/core';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NotAvailable, show } from '../../ui/values';

interface Forecast {
  growthBytesPerSecond: number | null;
}

function perDay({ growthBytesPerSecond }: Forecast): number | null {
  return growthBytesPerSecond === null ? null : Math.round((growthBytesPerSecond * DAY) / SECOND);
}

/** What the present writes and limits will add. It has a name of its own, as past growth is another figure. */
export function forecastColumn<Row extends Forecast>(
  whyUnknown: string,
  extras?: Partial<Column<Row>>,
): Column<Row> {
  return column.byteChange<Row>('growth', 'Forecast a day', perDay, {
    cell: (row) =>
      row.growthBytesPerSecond === null ? <NotAvailable reason={whyUnknown} /> : show.byteChange(perDay(row)),
    ...extras,
  });
}
