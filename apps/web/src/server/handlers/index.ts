import { openApiDocument } from '@tideline/api';
import * as alerts from './alerts';
import * as decisions from './decisions';
import * as deliveries from './deliveries';
import type { Handlers } from './handler';
import * as history from './history';
import * as losses from './losses';
import * as overview from './overview';
import * as positions from './positions';
import * as raises from './raises';
import * as review from './review';
import * as session from './session';
import * as status from './status';
import * as subscription from './subscription';
import { listSubscriptions } from './subscription-list';
import { listTeams } from './teams';
import * as topic from './topic';
import { listTopics } from './topic-list';
import * as trends from './trends';
import { listUncoveredTopics } from './uncovered-topics';
import { listVolumes, listVolumeTopics } from './volumes';
import * as whatIf from './what-if';

/** A handler has its operation's name, and the type holds each to its operation's schemas. */
export const handlers: Handlers = {
  ...overview,
  listSubscriptions,
  ...subscription,
  ...topic,
  listTopics,
  listUncoveredTopics,
  listVolumes,
  listVolumeTopics,
  listTeams,
  ...history,
  ...trends,
  ...review,
  ...whatIf,
  ...alerts,
  ...losses,
  ...decisions,
  ...raises,
  ...positions,
  ...deliveries,
  ...status,
  ...session,
  getOpenApi: async () => openApiDocument(),
};
