// What the benchmarks share with the tests. Nothing in the product imports this folder.
export { ListedCluster, NOW } from './listed-cluster';
export { runScenario } from './run-scenario';
export { SCENARIOS } from './scenarios';
export { SimulatedWatch } from './simulated-watch';
export { aTeam } from './teams';
export { Watch } from './watch';
