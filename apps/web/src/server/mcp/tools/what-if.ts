import { endpoints } from '@tideline/api';
import { ask } from '../ask';
import { tool } from '../tool';
import { fullDisksFirst } from './subscription';

const { whatIfStopped, whatIfRetention } = endpoints;

const WORST_FIRST = ['unsafe', 'unknown', 'safe'];

export const whatIfGroupStops = tool({
  title: whatIfStopped.summary,
  description:
    'Judges a planned stop of a reader, such as from `now` to `now+8h`: safe, unsafe or unknown for each of its topics, with the raise that would make it safe.',
  input: whatIfStopped.query,
  result: whatIfStopped.response.omit({ summary: true }),
  async answer(asker, input) {
    const answer = await ask(asker, 'whatIfStopped', input);
    const topics = answer.topics
      .map((topic) => ({ ...topic, remedy: fullDisksFirst(topic.remedy) }))
      .sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
    return { summary: answer.summary, result: { ...answer, topics } };
  },
});

export const whatIfRetentionChanges = tool({
  title: whatIfRetention.summary,
  description:
    "Judges a change to a topic's retention against each reader's present and past lag. Give retentionMs, retentionBytes or both. It changes nothing.",
  input: whatIfRetention.query,
  result: whatIfRetention.response.omit({ summary: true }),
  async answer(asker, input) {
    const result = await ask(asker, 'whatIfRetention', input);
    return { summary: result.summary, result };
  },
});
