export interface Link {
  title: string;
  url: string;
  targetBlank: true;
}

/** As Grafana writes a variable. */
function variable(name: string): string {
  return `\${${name}}`;
}

const RANGE = [`from=${variable('__from')}`, `to=${variable('__to')}`];

export function pageLink(title: string, path: string, parameters: string[] = []): Link {
  const query = parameters.length > 0 ? `?${parameters.join('&')}` : '';
  return { title, url: `${variable('tideline_url:raw')}${path}${query}`, targetBlank: true };
}

/** A page of Tideline, and the labels that it takes as parameters. */
export interface Page {
  path: string;
  labels: string[];
}

/** To the page of the series or the table row that was clicked, over the same time. */
export function dataLink({ path, labels }: Page, clicked: '__field.labels' | '__data.fields'): Link {
  const names = labels.map((label) => `${label}=${variable(`${clicked}.${label}:percentencode`)}`);
  return pageLink('Open in Tideline', path, [...names, ...RANGE]);
}
