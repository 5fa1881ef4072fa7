import type { ApiRetentionAnswer, ApiTopic } from '@tideline/api';
import { parseRetentionBytes, parseRetentionMs } from '@tideline/core';
import { SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { get } from '../../client/request';
import { formatLimit } from '../../format/settings';
import { GroupLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Sentence } from '../../time/sentence';
import { Button } from '../../ui/button';
import { Command } from '../../ui/command';
import { Dialog } from '../../ui/dialog';
import { Field } from '../../ui/field';
import { Form } from '../../ui/form';
import { Stack } from '../../ui/stack';
import { useAnswer } from './use-answer';
import { VerdictBadge } from './verdict-badge';

type Reader = ApiRetentionAnswer['groups'][number] & { cluster: string };

const COLUMNS: Column<Reader>[] = [
  column.text('group', 'Group', (reader) => reader.group, {
    cell: (reader) => (
      <Stack
        below={
          <span>
            <Sentence>{reader.reason}</Sentence>
          </span>
        }
      >
        <GroupLink {...reader} />
      </Stack>
    ),
  }),
  column.word('verdict', 'Verdict', (reader) => reader.verdict, {
    cell: (reader) => <VerdictBadge verdict={reader.verdict} />,
  }),
  column.seconds('headroom', 'Time left', (reader) => reader.headroomSeconds, {
    csvHeader: 'Headroom',
    from: 'sm',
  }),
  column.count('lost', 'Lost, about', (reader) => reader.recordsLost),
];

function Answer({ answer }: { answer: ApiRetentionAnswer }): ReactNode {
  return (
    <section aria-label="Answer" className="mt-4 flex flex-col gap-3 border-t pt-4">
      <p role="status" className="wrap-anywhere font-medium">
        <VerdictBadge verdict={answer.verdict} /> <Sentence>{answer.summary}</Sentence>
      </p>
      {answer.groups.length > 0 && (
        <LocalTable
          name="after"
          title="Readers afterwards"
          columns={COLUMNS}
          rows={answer.groups.map((group) => ({ ...group, cluster: answer.cluster }))}
          rowKey={(reader) => reader.group}
          pageSize={8}
          empty={null}
        />
      )}
      {answer.command && <Command label="Retention command" text={answer.command} />}
    </section>
  );
}

function RetentionForm({ topic: { cluster, topic, config } }: { topic: ApiTopic }): ReactNode {
  const { answer, forget, show } = useAnswer<ApiRetentionAnswer>();

  async function ask(field: (name: string) => string): Promise<void> {
    forget();
    const given = (name: string): string | undefined => field(name).trim() || undefined;
    const [retentionMs, retentionBytes] = [given('time'), given('size')];
    if (!retentionMs && !retentionBytes) throw new Error('Fill in retention.ms, retention.bytes or both.');
    if (retentionMs && parseRetentionMs(retentionMs) === null)
      throw new Error(
        `retention.ms: "${retentionMs}" is not a duration. Use one such as 36h or 3d, or unlimited.`,
      );
    if (retentionBytes && parseRetentionBytes(retentionBytes) === null)
      throw new Error(
        `retention.bytes: "${retentionBytes}" is not a size. Use one such as 10GiB, or unlimited.`,
      );
    await show(get('/what-if/retention', { cluster, topic, retentionMs, retentionBytes }));
  }

  return (
    <>
      <Form submitLabel="Work it out" onSubmit={ask}>
        <div className="grid gap-3 sm:grid-cols-2" onChange={forget}>
          <Field
            label="retention.ms"
            name="time"
            placeholder={config ? formatLimit('retention.ms', config.retentionMs) : undefined}
            hint="Such as 3d, or unlimited. Empty keeps it."
          />
          <Field
            label="retention.bytes"
            name="size"
            placeholder={config ? formatLimit('retention.bytes', config.retentionBytes) : undefined}
            hint="For each partition, such as 10GiB."
          />
        </div>
      </Form>
      {answer && <Answer answer={answer} />}
    </>
  );
}

export function RetentionDialog({ topic }: { topic: ApiTopic }): ReactNode {
  return (
    <Dialog
      trigger={<Button icon={SlidersHorizontal}>What if</Button>}
      title="What if retention changes?"
      description="Who would lose data, and how many bytes it would save. Nothing is changed."
    >
      {() => <RetentionForm topic={topic} />}
    </Dialog>
  );
}
