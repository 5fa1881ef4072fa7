import type { ReactNode } from 'react';
import { Command } from '../../ui/command';
import { Panel } from '../../ui/panel';

const WAYS = [
  {
    title: 'Spark Structured Streaming',
    how: 'Add its checkpoint directory to the cluster in the config, as a path or an s3:// URL. A * finds many queries.',
    text: 'readers:\n  - name: lake-loader\n    type: spark\n    checkpoint: /data/checkpoints/lake',
  },
  {
    title: 'MirrorMaker in Kafka Connect',
    how: 'Add the worker’s REST address to the cluster that is copied. Dedicated MirrorMaker has none, so push its positions.',
    text: 'readers:\n  - name: dr\n    type: connect\n    url: http://connect:8083',
  },
  {
    title: 'Anything else',
    how: 'Let the job report the next offset that it will read, with this command or PUT /api/v1/positions.',
    text: 'tideline position set --reader my-job --topic orders --partition 0 --offset 1200',
  },
];

export function AddReader(): ReactNode {
  return (
    <Panel
      title="Add a reader that commits nothing to Kafka"
      note="After a change to the config, tideline doctor tries each source."
    >
      <div className="grid gap-5 lg:grid-cols-3">
        {WAYS.map(({ title, how, text }) => (
          <section key={title} className="flex min-w-0 flex-col gap-2">
            <h3 className="font-semibold">{title}</h3>
            <p className="text-muted">{how}</p>
            <Command label={`Example for ${title}`} text={text} />
          </section>
        ))}
      </div>
    </Panel>
  );
}
