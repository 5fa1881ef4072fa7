import type { ReactNode } from 'react';
import { usePartition } from '../topic/partition-choice';

export const SEGMENTS_PANEL_ID = 'segments';

/** In a partition's row: draws its log in the panel above. */
export function DrawButton({ partition }: { partition: number }): ReactNode {
  const [, choose] = usePartition();

  function draw(): void {
    choose(partition);
    document.getElementById(SEGMENTS_PANEL_ID)?.scrollIntoView();
  }

  return (
    <button type="button" aria-label={`Draw partition ${partition}`} onClick={draw} className="link h-6">
      Draw
    </button>
  );
}
