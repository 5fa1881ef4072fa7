import { blind } from './blind';
import { commitsExpiring } from './commits-expiring';
import { dataLost } from './data-lost';
import { holdStep } from './hold-step';
import { lagAge } from './lag-age';
import { raiseSafeToUndo } from './raise-safe-to-undo';
import { readerGone } from './reader-gone';
import { readerStalled } from './reader-stalled';
import { readerUnguarded } from './reader-unguarded';
import { retentionRisk } from './retention-risk';
import { volumeFilling } from './volume-filling';

/** The config, the command, the API, the dashboard and the channels all take the kinds from here. */
export const KINDS = {
  'retention-risk': retentionRisk,
  'data-lost': dataLost,
  'reader-stalled': readerStalled,
  'lag-age': lagAge,
  'commits-expiring': commitsExpiring,
  'volume-filling': volumeFilling,
  blind,
  'reader-gone': readerGone,
  'reader-unguarded': readerUnguarded,
  'raise-safe-to-undo': raiseSafeToUndo,
  'hold-step': holdStep,
};

export type AlertKind = keyof typeof KINDS;
export const ALERT_KINDS = Object.keys(KINDS) as [AlertKind, ...AlertKind[]];

export function isNotice({ kind }: { kind: AlertKind }): boolean {
  return KINDS[kind].about === 'notice';
}
