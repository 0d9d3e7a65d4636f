// Starts one cluster for all tests, unless the files that were asked for are known to need none.
import { startCluster } from './postgres.ts';

export default async function setup(project) {
  const asked = project.vitest.state.getPaths();
  if (asked.length > 0 && !asked.some((path) => /\/test\/(?:server|slow|web)\//.test(path))) return undefined;
  const cluster = await startCluster();
  project.provide('postgres', cluster.url);
  return cluster.stop;
}
