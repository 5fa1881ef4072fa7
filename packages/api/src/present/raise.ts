import type { Hold, Raise } from '@tideline/core';
import { describeChange } from '@tideline/core';
import type { ApiHold, ApiRaise } from '../shapes/raise';
import * as shapes from '../shapes/raise';
import { shaped } from './shaped';
import { toInstant, toSeconds } from './units';

function timesOf({ openedAt, endedAt }: Raise | Hold): Pick<ApiRaise, 'openedAt' | 'endedAt'> {
  return { openedAt: toInstant(openedAt), endedAt: toInstant(endedAt) };
}

export function presentRaise(raise: Raise): ApiRaise {
  const change = describeChange(raise.original, raise.raised);
  return shaped(shapes.raise, { ...raise, ...timesOf(raise), change, undo: { command: raise.undoCommand } });
}

export function presentHold(hold: Hold): ApiHold {
  return shaped(shapes.hold, {
    ...hold,
    ...timesOf(hold),
    author: hold.asked?.author ?? null,
    buysSeconds: toSeconds(hold.asked?.buysMs ?? null),
    refusal: hold.state === 'requested' ? null : (hold.obstacle?.message ?? null),
    lastsUntil: toInstant(hold.lastsUntil),
  });
}
