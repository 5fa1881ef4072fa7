import {
  parseDuration,
  parseReadSpeed,
  parseRetentionBytes,
  parseRetentionMs,
  READ_SPEED_FORM,
  type Unlimited,
} from '@tideline/core';
import { InvalidArgumentError } from 'commander';

function refuse(advice: string): never {
  throw new InvalidArgumentError(advice);
}

export function durationArgument(text: string): number {
  return parseDuration(text) || refuse('Write a duration such as 90m, 36h or 3d.');
}

export function speedArgument(text: string): number {
  return parseReadSpeed(text) ?? refuse(`Write ${READ_SPEED_FORM}.`);
}

export function retentionMsArgument(text: string): number | Unlimited {
  return parseRetentionMs(text) ?? refuse('Write a duration such as 3d, or unlimited.');
}

export function retentionBytesArgument(text: string): number | Unlimited {
  return parseRetentionBytes(text) ?? refuse('Write a size such as 50GiB, or unlimited.');
}
