import type { Tool } from '../tool';
import { whatWasLost, whichOffsetsWereLost } from './losses';
import { whoIsAtRisk } from './risk';
import { whatWouldBuyTime, whyIsItBehind } from './subscription';
import { whatIfGroupStops, whatIfRetentionChanges } from './what-if';

export const TOOLS: Record<string, Tool> = {
  who_is_at_risk: whoIsAtRisk,
  why_is_it_behind: whyIsItBehind,
  what_would_buy_time: whatWouldBuyTime,
  what_if_group_stops: whatIfGroupStops,
  what_if_retention_changes: whatIfRetentionChanges,
  what_was_lost: whatWasLost,
  which_offsets_were_lost: whichOffsetsWereLost,
};
