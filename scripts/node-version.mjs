// Stops with a clear message on a Node that the dependencies do not support. npm only warns, and leaves out their binaries.
import { readFileSync } from 'node:fs';

const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

/** No library is installed yet, so this reads only the forms that package.json uses: `^1.2.0 || >=3.0.0`. */
export function isSupported(version) {
  const [major, minor] = version.split('.').map(Number);
  return engines.node.split('||').some((range) => {
    const [fromMajor, fromMinor] = range.match(/\d+/g).map(Number);
    return major === fromMajor ? minor >= fromMinor : major > fromMajor && range.includes('>=');
  });
}

export function requireSupportedNode() {
  if (isSupported(process.versions.node)) return;
  const needed = engines.node.replace(/\^(\d+)\.(\d+)\.0/g, '$1.x from $1.$2').replace(/>=(\d+)\.0\.0/, 'or $1 and later');
  console.error(`Linkproof needs Node ${needed.replaceAll(' ||', ',')}. This is Node ${process.versions.node}.`);
  process.exit(1);
}
