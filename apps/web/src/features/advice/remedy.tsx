import type { ApiRemedy } from '@tideline/api';
import { compareDiskCosts, formatBytes } from '@tideline/core';
import { HardDrive } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatSeconds } from '../../format/numbers';
import { formatLimit } from '../../format/settings';
import { Sentence } from '../../time/sentence';
import { Badge } from '../../ui/badge';
import { Command } from '../../ui/command';
import { Fact, Facts } from '../../ui/facts';
import { Notice } from '../../ui/notice';
import { Muted } from '../../ui/values';

const MOST_BROKERS = 6;

function DiskCost({ costs }: { costs: ApiRemedy['diskCost'] }): ReactNode {
  if (costs === null) return <p className="text-muted">Not known: sizes or the write rate are missing.</p>;
  const worstFirst = costs.toSorted(compareDiskCosts);
  return (
    <>
      <Facts>
        {worstFirst.slice(0, MOST_BROKERS).map(({ broker, extraBytes, freeBytes, fits }) => (
          <Fact key={broker} label={`Broker ${broker}`}>
            +{formatBytes(extraBytes)}{' '}
            <Muted>{freeBytes === null ? '' : `of ${formatBytes(freeBytes)} free`}</Muted>{' '}
            {fits === null ? (
              <Badge tone="unknown">Free space unknown</Badge>
            ) : (
              <Badge tone={fits ? 'ok' : 'critical'}>{fits ? 'Fits' : 'Does not fit'}</Badge>
            )}
          </Fact>
        ))}
      </Facts>
      {costs.length > MOST_BROKERS && (
        <p className="text-muted text-xs">
          The {MOST_BROKERS} hardest hit of {costs.length} brokers.
        </p>
      )}
    </>
  );
}

export function Remedy({ remedy, action }: { remedy: ApiRemedy; action?: ReactNode }): ReactNode {
  return (
    <div className="@container">
      <div className="grid @3xl:grid-cols-[minmax(0,2fr)_minmax(0,1fr)] grid-cols-1 gap-x-8 gap-y-3">
        <div className="flex flex-col gap-3">
          <p>
            To buy {formatSeconds(remedy.buysSeconds)}, raise{' '}
            {remedy.changes.map(({ setting, from, to }, index) => (
              <span key={setting}>
                {index > 0 && ' and '}
                <code>{setting}</code> from {formatLimit(setting, from)} to{' '}
                <strong className="font-semibold">{formatLimit(setting, to)}</strong>
              </span>
            ))}
            .
          </p>
          {remedy.diskCost?.some((cost) => cost.fits === false) && (
            <Notice tone="critical" icon={HardDrive} title="Not enough disk.">
              Buy less time, or free some space first.
            </Notice>
          )}
          {action}
          <Command label="Remedy command" text={remedy.command} />
          {remedy.repositoryLines && (
            <Command label="Lines for the repository" text={remedy.repositoryLines} />
          )}
          {remedy.notes.map((note) => (
            <p key={note} className="wrap-anywhere text-muted text-xs">
              <Sentence>{note}</Sentence>
            </p>
          ))}
        </div>
        <div className="flex flex-col gap-3">
          <div>
            <h3 className="eyebrow">Disk cost</h3>
            <DiskCost costs={remedy.diskCost} />
          </div>
          <details>
            <summary className="py-1 font-medium">Undo, once it is safe</summary>
            <p className="wrap-anywhere mt-1 mb-2">{remedy.undo.safeWhen}</p>
            <Command label="Undo command" text={remedy.undo.command} />
          </details>
        </div>
      </div>
    </div>
  );
}
