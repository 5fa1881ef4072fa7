import type { Position } from '@tideline/core';
import type { ApiResponse } from '../endpoints';
import type { ApiPosition, ApiPushedPosition } from '../shapes/position';

function presentPosition({ topic, partition, offset }: Position): ApiPosition {
  return { topic, partition, offset: String(offset) };
}

export function presentPushedPosition(
  pushed: Position & { cluster: string; reader: string; pushedAt: number },
): ApiPushedPosition {
  const { cluster, reader, pushedAt } = pushed;
  return { cluster, reader, ...presentPosition(pushed), pushedAt: new Date(pushedAt).toISOString() };
}

export function presentPush(
  { reader, positions }: { reader: string; positions: readonly Position[] },
  { cluster, unconfirmed }: { cluster: string; unconfirmed: readonly Position[] },
): ApiResponse<'pushPositions'> {
  return { cluster, reader, stored: positions.length, unconfirmed: unconfirmed.map(presentPosition) };
}
