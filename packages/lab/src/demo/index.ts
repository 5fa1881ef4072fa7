export { AWKWARD_GROUP_NAMES } from './crowded-story';
export { DEMO_HOLDS } from './demo-holds';
export { DEMO_TEAMS } from './demo-teams';
export { type DemoCluster, type SimulatedDemo, simulatedDemo } from './simulated-demo';
