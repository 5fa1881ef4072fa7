import type { Remedy, RetentionAnswer, RetentionCut, RetentionQuestion, StopAnswer } from '@tideline/core';
import type { ApiRemedy, ApiRetentionAnswer, ApiRetentionCut, ApiStopAnswer } from '../shapes/advice';
import { toDecimal, toInstant, toSeconds } from './units';

export function presentRemedy(remedy: Remedy | null): ApiRemedy | null {
  if (remedy === null) return null;
  const { buysMs, ...rest } = remedy;
  return { buysSeconds: toSeconds(buysMs), ...rest };
}

export function presentRetentionCut({ retentionMs, ...rest }: RetentionCut): ApiRetentionCut {
  return { ...rest, retentionSeconds: toSeconds(retentionMs) };
}

export function presentStopAnswer(
  question: { cluster: string; group: string; from: number; to: number },
  answer: StopAnswer,
): ApiStopAnswer {
  return {
    cluster: question.cluster,
    group: question.group,
    from: toInstant(question.from),
    to: toInstant(question.to),
    ...answer,
    commitsExpireAt: toInstant(answer.commitsExpireAt),
    topics: answer.topics.map(({ marginMs, ...topic }) => ({
      ...topic,
      lossAt: toInstant(topic.lossAt),
      marginSeconds: toSeconds(marginMs),
      caughtUpAt: toInstant(topic.caughtUpAt),
      remedy: presentRemedy(topic.remedy),
    })),
  };
}

export function presentRetentionAnswer(
  question: RetentionQuestion,
  answer: RetentionAnswer,
): ApiRetentionAnswer {
  return {
    cluster: question.cluster.cluster,
    topic: question.topic.topic,
    ...answer,
    groups: answer.groups.map(({ headroomMs, recordsLost, lookedBackTo, ...group }) => ({
      ...group,
      lookedBackTo: toInstant(lookedBackTo),
      headroomSeconds: toSeconds(headroomMs),
      recordsLost: toDecimal(recordsLost),
    })),
  };
}
