export { extraJar, KAFKA_VERSIONS, type KafkaVersion, realKafkaProblem } from './broker/distribution';
export type { LabBroker } from './broker/lab-broker';
export type { LabKafka } from './broker/lab-kafka';
export type { BrokerPlan, KafkaOptions } from './broker/options';
export { startKafka } from './broker/start-kafka';
export { canGetProgram, condaProgram } from './conda-program';
export { type LabConnect, startConnect } from './connect/start-connect';
export { DEMO_HOLDS } from './demo/demo-holds';
export { type RealDemo, startRealDemo } from './demo/real-demo';
export { freePort } from './free-port';
export type { Program } from './jvm/program';
export { issueCertificate, type KeyPair, openssl } from './security/authority';
export { LabKdc, REALM } from './security/kdc';
export {
  PLAIN_PASSWORD,
  SCRAM_PASSWORD,
  type SecuredKafka,
  startSecuredKafka,
} from './security/secured-kafka';
export * from './simulated';
export { startSpark } from './spark/start-spark';
export { type Acl, MONITOR_ACLS } from './stage/acls';
export { commitMany, createManyTopics } from './stage/bulk';
export type { PacedConsumer } from './stage/paced-consumer';
export type { Stage } from './stage/stage';
export type { SteadyProducer } from './stage/steady-producer';
export { type StreamsApp, type StreamsOptions, startStreamsApp } from './stage/streams-app';
export { joinClassicGroup, joinStreamsGroup } from './stage/unusual-members';
export { type LabKubernetes, startKubernetes } from './start-kubernetes';
export { type RunningPrometheus, startPrometheus } from './start-prometheus';
export { canStartS3, type LabS3, startS3 } from './start-s3';
export { waitFor } from './wait-for';
