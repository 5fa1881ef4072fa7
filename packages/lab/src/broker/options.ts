import type { KafkaVersion } from './distribution';

export type Properties = Record<string, string | number | boolean>;
export type SecurityProtocol = 'PLAINTEXT' | 'SSL' | 'SASL_PLAINTEXT' | 'SASL_SSL';

/** What is known of a broker before it starts. */
export interface BrokerPlan {
  id: number;
  /** By listener name; `PLAINTEXT` is the lab's own. */
  ports: Record<string, number> & { PLAINTEXT: number };
  logDirs: string[];
}

export interface ListenerOptions {
  protocol: SecurityProtocol;
  /** The `HOST:PORT` that clients are told, where that is not the listener itself: a proxy, or a dead end. */
  advertise?: (broker: BrokerPlan) => string | Promise<string>;
}

export interface KafkaOptions {
  /** Default: the one in `KAFKA_HOME`, else the newest. */
  version?: KafkaVersion;
  /** Three brokers get a controller of their own, so that any of them can be killed. Default 1. */
  brokers?: 1 | 3;
  /** Log directories per broker. Default 1. */
  logDirs?: number;
  /** They win over the lab's own, which check retention every second. */
  properties?: Properties | ((broker: BrokerPlan) => Properties);
  /** For the separate controller that three brokers have. */
  controllerProperties?: Properties;
  jvmOptions?: string[] | ((broker: BrokerPlan) => string[]);
  /** For benchmarks: a 3 GB heap and the JVM's usual compiler and collector, at the cost of a slower start. */
  large?: boolean;
  /** More listeners, by upper-case name. */
  listeners?: Record<string, ListenerOptions>;
  /** Turns ACLs on, and adds a SASL PLAIN listener for these users. They start with no rights. */
  users?: string[];
  /** Passwords of SCRAM users, valid for SHA-256 and SHA-512. KRaft only. */
  scramUsers?: Record<string, string>;
  /**
   * Tiered storage. `true` is backed by files, and needs version 3.9.1. With read times it is held in the memory
   * of one broker, opens each segment that slowly, and needs a JDK.
   */
  tiered?: boolean | { leastReadMs: number; mostReadMs: number };
  onProgress?: (message: string) => void;
}
