const GIB = 2 ** 30;
const MONEY = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** To the cent, so that a total is the sum of the rows that people see. */
export function toCents(amount: number): number {
  return Math.round(amount * 100) / 100;
}

export function costPerMonth(diskBytes: number | null, pricePerGiBMonth: number | null): number | null {
  if (diskBytes === null || pricePerGiBMonth === null) return null;
  const amount = toCents((Math.abs(diskBytes) / GIB) * pricePerGiBMonth);
  return diskBytes < 0 && amount > 0 ? -amount : amount;
}

/** `1,234.50`, in whatever currency the price was given. */
export function formatMoney(amount: number): string {
  return MONEY.format(amount);
}
