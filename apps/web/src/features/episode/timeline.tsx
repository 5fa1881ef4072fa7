import type { ApiTimelineEntry } from '@tideline/api';
import { formatCount } from '@tideline/core';
import type { ReactNode } from 'react';
import { sentenceCase } from '../../format/names';
import { CsvButton } from '../../table/csv-button';
import { Sentence } from '../../time/sentence';
import { useZone } from '../../time/use-zone';
import { exactTime } from '../../time/zone';
import { classes } from '../../ui/classes';
import { Panel } from '../../ui/panel';
import { Placeholder } from '../../ui/placeholder';
import { TONES, type Tone } from '../../ui/tone';

function toneOf({ type, severity }: ApiTimelineEntry): Tone {
  if (type === 'fired' || type === 'escalated' || type === 'lost' || type === 'silence-broken')
    return severity ?? 'lost';
  return type === 'delivery' || type === 'pending' || type === 'resolved' ? 'neutral' : 'sea';
}

function Entry({ entry }: { entry: ApiTimelineEntry }): ReactNode {
  const { at, type, message, commits } = entry;
  return (
    <li className="relative border-l pb-4 pl-5 last:border-transparent last:pb-0">
      <span
        aria-hidden
        className={classes(
          'absolute top-1.5 -left-[5px] size-[9px] rounded-full ring-4 ring-surface',
          TONES[toneOf(entry)].fill,
        )}
      />
      <p className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-medium">{type === 'resolved' ? 'Ended' : sentenceCase(type)}</span>
        <time dateTime={at} className="text-muted text-xs">
          {exactTime(Date.parse(at), useZone())}
        </time>
      </p>
      <p className="wrap-anywhere text-muted">
        <Sentence>{message}</Sentence>
      </p>
      {commits && commits.length > 0 && (
        <details className="text-muted text-xs">
          <summary className="py-1">Commits of {formatCount(commits.length, 'partition')}</summary>
          <p className="font-mono text-ink leading-5">
            {commits.map(({ partition, offset }) => `${partition}:${offset}`).join('  ')}
          </p>
        </details>
      )}
    </li>
  );
}

export function Timeline({ entries, csvHref }: { entries: ApiTimelineEntry[]; csvHref: string }): ReactNode {
  return (
    <Panel
      title="Timeline"
      note="Commits, config changes, silences and deliveries, oldest first. It outlives the charts' history."
      actions={<CsvButton name="Timeline" href={csvHref} />}
    >
      {entries.length === 0 ? (
        <Placeholder title="Nothing is on record" />
      ) : (
        <ol className="mt-1 ml-1">
          {entries.map((entry, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: entries have no id, and are only ever appended.
            <Entry key={index} entry={entry} />
          ))}
        </ol>
      )}
    </Panel>
  );
}
