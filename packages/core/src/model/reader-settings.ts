import type { NameFilter } from '../text/pattern';

/** An entry of a cluster's `readers`: where to find readers that commit nothing to Kafka. */
export type ReaderSettings = SparkSettings | ConnectSettings;

export interface SparkSettings {
  type: 'spark';
  name: string;
  /** An absolute path or an `s3://` URL. A `*` finds many queries. */
  checkpoint: string;
  /** Those of a query's topics that are on this cluster. */
  topics: NameFilter;
  /** What is left out comes from the AWS SDK's own settings. */
  s3: { endpoint?: string | undefined; region?: string | undefined };
}

export interface ConnectSettings {
  type: 'connect';
  name: string;
  url: string;
  /** What MirrorMaker calls this cluster. It may be null where all its connectors read one cluster. */
  sourceAlias: string | null;
  login: { username: string; password: string } | null;
  /** The authorities to trust in place of Node's own, as PEM text. */
  ca: string | null;
}
