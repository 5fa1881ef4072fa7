export { AWKWARD_GROUP_NAMES } from './crowded-story';
export { DEMO_HOLDS } from './demo-holds';
export { type DemoCluster, type SimulatedDemo, simulatedDemo } from './simulated-demo';
