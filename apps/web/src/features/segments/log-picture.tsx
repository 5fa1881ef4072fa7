import type { ApiSegmentMap } from '@tideline/api';
import { formatBytes, formatCount } from '@tideline/core';
import type { ReactNode } from 'react';
import { formatCompact } from '../../format/numbers';
import { Countdown } from '../../time/time';
import { classes } from '../../ui/classes';
import { TONES, type Tone } from '../../ui/tone';
import { useWidth } from '../../ui/use-width';
import { type Block, type LogLayout, layOutLog, type NoCommit, type Span } from './layout';

function describeSpan({ from, to, segments, sizeBytes }: Span): string {
  return `${formatCount(segments, 'segment')}, offsets ${from} to ${to}${sizeBytes === null ? '' : `, ${formatBytes(sizeBytes)}`}`;
}

const LEAST_DIVIDED_PX = 4;

/** Shows that a block stands for a run of segments: as lines where they fit, else as a number. */
function Dividers({ count, width }: { count: number; width: number }): ReactNode {
  const eachPx = width / count;
  if (eachPx < LEAST_DIVIDED_PX) {
    return (
      width > 36 && (
        <span
          aria-hidden
          className="absolute bottom-1 left-1 rounded-xs bg-surface px-1 text-[0.6875rem] leading-4"
        >
          ×{count}
        </span>
      )
    );
  }
  const backgroundImage = `repeating-linear-gradient(90deg, transparent 0 ${eachPx - 1}px, var(--color-surface) 0 ${eachPx}px)`;
  return <span className="absolute inset-0" style={{ backgroundImage }} />;
}

function SegmentBlock({ block, tone }: { block: Block; tone: Tone }): ReactNode {
  const { span, left, width, readShare, nextToLose, labelled } = block;
  return (
    <li className="absolute top-7" style={{ left, width }} title={describeSpan(span)}>
      <span className="sr-only">{describeSpan(span)}. </span>
      <div
        className={classes(
          'relative mr-0.5 flex h-11 overflow-hidden rounded-[3px]',
          span.active && 'rounded-r-xl',
        )}
      >
        <span className="bg-edge/70" style={{ width: `${readShare * 100}%` }} />
        <span className={classes('flex-1', nextToLose ? TONES[tone].fill : 'bg-sea/55')} />
        {span.segments > 1 && <Dividers count={span.segments} width={width} />}
      </div>
      <div
        className={classes(
          labelled ? 'mt-1 whitespace-nowrap border-edge border-l pl-1 text-xs leading-4' : 'sr-only',
          nextToLose ? `font-semibold ${TONES[tone].text}` : 'text-muted',
        )}
      >
        {span.expiresAt === null ? '–' : <Countdown at={span.expiresAt} passed="due" />}
        <div className="font-normal">{span.active ? 'active' : nextToLose && 'first unread'}</div>
      </div>
    </li>
  );
}

function DeletedStub({ layout: { deletedWidth, lost } }: { layout: LogLayout }): ReactNode {
  return (
    <div className="absolute top-7 left-0 pr-1 text-xs" style={{ width: deletedWidth }}>
      <div
        className={classes(
          'hatched h-11 rounded-[3px] border border-dashed',
          lost > 0n ? 'border-lost text-lost' : 'border-edge text-edge',
        )}
      />
      {lost > 0n && <p className="mt-1 font-semibold text-lost">{formatCompact(Number(lost))} lost</p>}
    </div>
  );
}

function CommitPin({
  at,
  totalWidth,
  children,
}: {
  at: number;
  totalWidth: number;
  children: ReactNode;
}): ReactNode {
  const flipped = at > totalWidth / 2;
  return (
    <div className="absolute top-0 h-19 w-0.5 bg-ink" style={{ left: Math.min(at, totalWidth - 2) }}>
      <span
        className={classes(
          'absolute whitespace-nowrap bg-ink px-1.5 py-0.5 text-surface text-xs',
          flipped ? 'right-0 rounded-l' : 'left-0 rounded-r',
        )}
      >
        {children}
      </span>
    </div>
  );
}

function Key({ look, children }: { look: string; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5">
      <span className={classes('size-2.5 rounded-xs', look)} />
      {children}
    </span>
  );
}

interface LogPictureProps {
  map: ApiSegmentMap;
  tone: Tone;
  noCommit: NoCommit;
}

/** One partition's log, oldest at the left: what is read, what is not, and when each segment will go. */
export function LogPicture({ map, tone, noCommit }: LogPictureProps): ReactNode {
  const [measure, width] = useWidth();
  const layout = layOutLog(map, width, noCommit);
  return (
    <figure aria-label={`The segments of partition ${map.partition}`}>
      <div ref={measure} className="relative h-29">
        {width > 0 && (
          <>
            {layout.deletedWidth > 0 && <DeletedStub layout={layout} />}
            <ol>
              {layout.blocks.map((block) => (
                <SegmentBlock key={`${block.span.from} ${block.span.to}`} block={block} tone={tone} />
              ))}
            </ol>
            {layout.commitAt !== null && map.committed !== null && (
              <CommitPin at={layout.commitAt} totalWidth={width}>
                Commit <span className="select-all font-mono">{map.committed}</span>
              </CommitPin>
            )}
            {noCommit && (
              <CommitPin at={layout.deletedWidth} totalWidth={width}>
                No commit: all is unread
              </CommitPin>
            )}
          </>
        )}
      </div>
      <figcaption className="mt-1 flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
        <Key look="hatched border border-edge text-muted">Deleted</Key>
        <Key look="bg-edge/70">Read</Key>
        <Key look={TONES[tone].fill}>Unread, goes first</Key>
        <Key look="bg-sea/55">Unread</Key>
        <span className="lg:ml-auto">Under each segment: the expected time until it is deleted</span>
      </figcaption>
    </figure>
  );
}
