export { openClusterSource } from './cluster/cluster-reader';
export { checkLogins, loadConnection } from './credentials';
export { type Check, type Diagnosis, diagnoseCluster } from './doctor';
export { createProbeHandler } from './segments/probe/probe-handler';
