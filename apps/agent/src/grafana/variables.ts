/** Also matches a series without the label, as where no team owns it, and a name with a line break. */
const ALL = '(?s).*';

export const DATA_SOURCE = { type: 'prometheus', uid: '$datasource' };

/** The matchers that apply these variables. */
export function chosen(...labels: string[]): string {
  return labels.map((label) => `${label}=~"$${label}"`).join(', ');
}

function choice(name: string, label: string, series: string): object {
  return {
    type: 'query',
    name,
    label,
    datasource: DATA_SOURCE,
    query: `label_values(${series}, ${name})`,
    multi: true,
    includeAll: true,
    allValue: ALL,
    current: { text: ['All'], value: ['$__all'] },
    // When the time range changes, and by the alphabet.
    refresh: 2,
    sort: 1,
  };
}

/** A team may own only topics, and a topic may have no reader. */
const READERS_AND_TOPICS = '__name__=~"tideline_subscription_status|tideline_topic_size_bytes"';

export function variables(tidelineUrl: string): object[] {
  return [
    { type: 'datasource', name: 'datasource', label: 'Data source', query: 'prometheus' },
    choice('cluster', 'Cluster', 'tideline_cluster_up'),
    choice('team', 'Team', `{${READERS_AND_TOPICS}, ${chosen('cluster')}}`),
    choice('group', 'Group', `tideline_subscription_status{${chosen('cluster', 'team')}}`),
    choice('topic', 'Topic', `{${READERS_AND_TOPICS}, ${chosen('cluster', 'team', 'group')}}`),
    {
      type: 'textbox',
      name: 'tideline_url',
      label: "Tideline's address",
      description: 'Where links lead, with no slash at the end',
      query: tidelineUrl,
      current: { text: tidelineUrl, value: tidelineUrl },
    },
  ];
}
