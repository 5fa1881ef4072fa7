import type { Status } from '@tideline/core';
import { dataLink, type Link, type Page } from './links';
import { DATA_SOURCE } from './variables';

/** Of 24 columns. */
type Size = { w: number; h: number };

export interface Panel {
  size: Size;
  model: object;
}

interface Question {
  title: string;
  description: string;
  expr: string;
}

export const STATUS_COLORS: Record<Status, string> = {
  lost: 'dark-red',
  critical: 'red',
  warning: 'orange',
  unknown: 'purple',
  recovering: 'blue',
  ok: 'green',
};

function asking({ title, description, expr }: Question, target: object): object {
  return { title, description, datasource: DATA_SOURCE, targets: [{ refId: 'A', expr, ...target }] };
}

/** Over a range, the last value that was scraped would pass for the present one. */
const NOW = { instant: true, range: false };

export function row(title: string): Panel {
  return { size: { w: 24, h: 1 }, model: { type: 'row', title, collapsed: false, panels: [] } };
}

/** Never green, as one count of zero does not say that all is well. */
export function count(question: Question & { color: string; link: Link }): Panel {
  const steps = [
    { value: null, color: 'text' },
    { value: 1, color: question.color },
  ];
  const defaults = {
    noValue: 'No data',
    decimals: 0,
    color: { mode: 'thresholds' },
    thresholds: { mode: 'absolute', steps },
    links: [question.link],
  };
  return {
    size: { w: 4, h: 4 },
    model: {
      type: 'stat',
      ...asking(question, NOW),
      fieldConfig: { defaults, overrides: [] },
      options: { colorMode: 'value', graphMode: 'none', reduceOptions: { calcs: ['last'], values: false } },
    },
  };
}

export function chart(question: Question & { unit: string; page: Page; legend?: string[] }): Panel {
  const { unit, page, legend = page.labels } = question;
  const legendFormat = legend.map((label) => `{{${label}}}`).join(' / ');
  const defaults = { unit, min: 0, custom: { spanNulls: false }, links: [dataLink(page, '__field.labels')] };
  return {
    size: { w: 12, h: 8 },
    model: {
      type: 'timeseries',
      ...asking(question, { range: true, legendFormat }),
      fieldConfig: { defaults, overrides: [] },
      options: {
        legend: { showLegend: true, displayMode: 'list', placement: 'bottom' },
        tooltip: { mode: 'single', sort: 'none' },
      },
    },
  };
}

function override(field: string, properties: Record<string, unknown>): object {
  return {
    matcher: { id: 'byName', options: field },
    properties: Object.entries(properties).map(([id, value]) => ({ id, value })),
  };
}

/** A row for each series, whose value is a time left. */
export function deadlineTable(
  question: Question & { columns: string[]; links: Record<string, Page> },
): Panel {
  const colors = Object.entries(STATUS_COLORS).map(([status, color]) => [status, { color }]);
  const overrides = [
    override('Value', {
      displayName: 'time left',
      unit: 's',
      decimals: 1,
      mappings: [{ type: 'special', options: { match: 'null+nan', result: { text: 'not known' } } }],
    }),
    override('status', {
      mappings: [{ type: 'value', options: Object.fromEntries(colors) }],
      'custom.cellOptions': { type: 'color-text' },
    }),
    ...Object.entries(question.links).map(([field, page]) =>
      override(field, { links: [dataLink(page, '__data.fields')] }),
    ),
  ];
  const indexByName = Object.fromEntries(question.columns.map((name, index) => [name, index]));
  return {
    size: { w: 24, h: 9 },
    model: {
      type: 'table',
      ...asking(question, { ...NOW, format: 'table' }),
      // Otherwise a group named 007 is shown, and linked to, as 7.
      fieldConfig: { defaults: { unit: 'string' }, overrides },
      transformations: [{ id: 'organize', options: { excludeByName: { Time: true }, indexByName } }],
      options: { showHeader: true },
    },
  };
}

/** From left to right, then down. */
export function laidOut(panels: readonly Panel[]): object[] {
  let [x, y, bottom] = [0, 0, 0];
  return panels.map(({ size, model }, index) => {
    if (x + size.w > 24) [x, y] = [0, bottom];
    const gridPos = { x, y, ...size };
    x += size.w;
    bottom = Math.max(bottom, y + size.h);
    return { id: index + 1, gridPos, ...model };
  });
}
