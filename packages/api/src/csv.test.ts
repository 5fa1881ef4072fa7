import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { csvCell, csvLine } from './csv';
import { csvTable } from './csv-table';

/** Splits as a spreadsheet in any locale might: at commas, semicolons and tabs. */
function readLine(line: string): string[] {
  const cells = line.matchAll(/("(?:[^"]|"")*"|[^,;\t\r\n"]*)(?:[,;\t]|\r\n)/gy);
  return Array.from(cells, ([, cell]) =>
    cell!.startsWith('"') ? cell!.slice(1, -1).replaceAll('""', '"') : cell!,
  );
}

describe('CSV', () => {
  it.each(['=1+1', '+cmd', '-2+3', '@SUM(A1)', '\t=1', '  =1', '＝1'])('defuses the formula %j', (text) => {
    expect(readLine(csvLine([text]))).toEqual([`'${text}`]);
  });

  it('keeps numbers as numbers, and unknown as empty', () => {
    expect([-5, '-5', '9007199254740993', false, null].map(csvCell)).toEqual([
      '-5',
      '-5',
      '9007199254740993',
      'false',
      '',
    ]);
  });

  it('keeps any text in its own cell, and starts no cell with a formula', () => {
    const unit = fc.constantFrom(...'=+-@,;"\t\r\n a1', '😀');
    fc.assert(
      fc.property(fc.array(fc.string({ unit }), { minLength: 1 }), (texts) => {
        const cells = readLine(csvLine(texts));
        expect(cells.map((cell) => cell.replace(/^'/, ''))).toEqual(texts);
        for (const cell of cells) expect(cell).not.toMatch(/^\s*([=+@]|-(?!\d+$))/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('gives nested fields their own columns, with or without rows', () => {
    const row = z.object({ owner: z.object({ host: z.string() }).nullable(), ids: z.array(z.int()) });
    const response = z.object({ rows: z.array(row) });
    const rows = [
      { owner: { host: 'a' }, ids: [1, 2] },
      { owner: null, ids: [] },
    ];
    expect([...csvTable(response, 'rows', rows)]).toEqual(['owner.host,ids\r\n', 'a,"[1,2]"\r\n', ',[]\r\n']);
    expect([...csvTable(response, 'rows', [])]).toEqual(['owner.host,ids\r\n']);
  });
});
