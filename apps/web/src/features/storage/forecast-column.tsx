import { HOUR, SECOND } from '@tideline/core';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NotAvailable, show } from '../../ui/values';

interface Forecast {
  growthBytesPerSecond: number | null;
}

function inNextHour({ growthBytesPerSecond }: Forecast): number | null {
  return growthBytesPerSecond === null ? null : Math.round((growthBytesPerSecond * HOUR) / SECOND);
}

/** What the present writes and limits will add. A daily rate would overstate a topic that is about to level off. */
export function forecastColumn<Row extends Forecast>(
  whyUnknown: string,
  extras?: Partial<Column<Row>>,
): Column<Row> {
  return column.byteChange<Row>('growth', 'Forecast, next hour', inNextHour, {
    cell: (row) =>
      row.growthBytesPerSecond === null ? (
        <NotAvailable reason={whyUnknown} />
      ) : (
        show.byteChange(inNextHour(row))
      ),
    ...extras,
  });
}
