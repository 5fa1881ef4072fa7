export const METRICS_CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

export type Labels = Record<string, string | number>;

/** Null leaves the series out: unknown is never zero. */
type Value = number | bigint | boolean | null;

/** One gauge. Where a subject has several series, `read` gives each with the labels that tell them apart. */
export interface Gauge<Subject> {
  name: string;
  help: string;
  read(subject: Subject): Value | [Labels, Value][];
}

function labelPairs(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}="${String(value).replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`)
    .join(',');
}

function sampleLine(name: string, labels: string, value: Value): string {
  if (value === null || (typeof value === 'number' && !Number.isFinite(value))) return '';
  return `${name}${labels && `{${labels}}`} ${typeof value === 'boolean' ? Number(value) : value}\n`;
}

/**
 * The Prometheus text format, written straight from the subjects. A client library would first build an object
 * for each series, of which a large cluster has hundreds of thousands, in the process that also polls.
 */
export function* renderGauges<Subject>(
  subsystem: string,
  gauges: readonly Gauge<Subject>[],
  subjects: readonly (readonly [Labels, Subject])[],
): Generator<string> {
  const labelled = subjects.map(([labels, subject]) => ({ labels: labelPairs(labels), subject }));
  for (const { name: ownName, help, read } of gauges) {
    const name = `tideline_${subsystem}_${ownName}`;
    yield `# HELP ${name} ${help}\n# TYPE ${name} gauge\n`;
    for (const { labels, subject } of labelled) {
      const reading = read(subject);
      yield Array.isArray(reading)
        ? reading.map(([more, value]) => sampleLine(name, `${labels},${labelPairs(more)}`, value)).join('')
        : sampleLine(name, labels, reading);
    }
  }
}
