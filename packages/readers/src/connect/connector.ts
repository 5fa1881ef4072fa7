import { shortList, shortName, type TaskFailure } from '@tideline/core';
import { z } from 'zod';

const work = z.object({ state: z.string(), trace: z.string().nullish() });

/** An entry of `GET /connectors?expand=status&expand=info`. */
export const listedConnector = z.object({
  info: z.object({ type: z.string().nullish(), config: z.record(z.string(), z.string().nullable()) }),
  status: z.object({ connector: work, tasks: z.array(work.extend({ id: z.int() })) }),
});

export type Connector = z.infer<typeof listedConnector> & { name: string };

export function settingOf({ info }: Connector, ...keys: string[]): string | undefined {
  return keys.map((key) => info.config[key]?.trim()).find((value) => value !== undefined);
}

/** The API shows a config provider's `${…}`, never its value. */
export function isHidden(value: string): boolean {
  return value.includes('${');
}

/** Whether it starts at the log start where it has no position, by the first of these keys that is set. */
export function readsFromStart(connector: Connector, ...resetKeys: string[]): boolean {
  return !/^(latest|by_duration)/i.test(settingOf(connector, ...resetKeys) ?? '');
}

const STATES = ['running', 'paused', 'stopped', 'failed', 'unassigned', 'restarting'] as const;

export function stateOf({ status }: Connector): (typeof STATES)[number] | null {
  if (status.tasks.some(hasFailed)) return 'failed';
  return STATES.find((state) => state === status.connector.state.toLowerCase()) ?? null;
}

export function failureOf({ name, status }: Connector): TaskFailure | null {
  const tasks = status.tasks.filter(hasFailed);
  const first = tasks[0] ?? status.connector;
  if (!hasFailed(first)) return null;
  const ids = shortList(
    tasks.map(({ id }) => String(id)),
    'task',
  );
  const subject =
    tasks.length === 0
      ? `Connector ${shortName(name)} has`
      : `${tasks.length === 1 ? 'Task' : 'Tasks'} ${ids} of connector ${shortName(name)} ${tasks.length === 1 ? 'has' : 'have'}`;
  const exception = rootException(first.trace ?? '');
  const route = `/connectors/${encodeURIComponent(name)}`;
  return {
    summary: `${subject} failed${exception ? ` with ${exception}` : ''}.`,
    nextStep: `Connect restarts nothing by itself. Read the trace at GET ${route}/status, fix its cause, then POST ${route}/restart?includeTasks=true&onlyFailed=true.`,
  };
}

function hasFailed({ state }: z.infer<typeof work>): boolean {
  return state === 'FAILED';
}

/** At the start, or as a cause that follows a frame: a message of several lines can hold anything. */
const THROWN =
  /(?:^|\n\t(?:at |\.\.\. )[^\n]{0,500}\nCaused by: )(?:\w{1,60}\.){1,15}([\w$]{0,80}(?:Exception|Error))(?=[:\r\n]|$)/g;

/** Only the class, as a message can quote a password or a record. */
function rootException(trace: string): string | undefined {
  return [...trace.matchAll(THROWN)].at(-1)?.[1];
}
