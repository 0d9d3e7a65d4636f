import { existsSync } from 'node:fs';
import type { SettingName, Settings } from '../model/settings/schema.ts';
import type { Invocation } from './flags.ts';

const DEFAULT_CONFIG_FILES = ['linkproof.config.json', 'package.json'];

/** A flag for one setting of a pair overrides the config's values for both. */
const PAIRS: SettingName[][] = [
  ['format', 'output'],
  ['verbose', 'quiet'],
];

/** The settings of a run: the config's, with the flags over them. `file` is the config that was read. */
export async function configure({
  flags,
  config,
}: Pick<Invocation, 'flags' | 'config'>): Promise<{ settings: Settings; file?: string }> {
  const file = config ?? DEFAULT_CONFIG_FILES.find((name) => existsSync(name));
  if (file === undefined || file === false) return { settings: flags };
  const { readConfig } = await import('./config/config-file.ts');
  const stored = await readConfig(file, config !== undefined, process.env);
  for (const name of PAIRS.filter((pair) => pair.some((one) => one in flags)).flat()) delete stored[name];
  return { settings: { ...stored, ...flags }, file };
}
