import { nearest } from '../../util/nearest.ts';
import { UsageError } from '../../util/usage-error.ts';
import { DEFINITIONS, type Definition, SETTING_NAMES, type SettingName, type Settings, settingsSchema } from './schema.ts';

/** How an error names a setting: by its key, or on the command line by its flag. */
export type Naming = (name: SettingName) => string;

/** Checks settings from any source. Throws a UsageError that names the first fault, and never repeats a secret. */
export function parseSettings(input: unknown, naming: Naming = (name) => name, quotesText = true): Settings {
  const result = settingsSchema().safeParse(input, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as (typeof result.error.issues)[number];
  const [name, ...rest] = issue.path as [SettingName?, ...PropertyKey[]];
  if (issue.code === 'unrecognized_keys') {
    const key = issue.keys[0] as string;
    const known = name ? ['url', 'reason', 'status', 'verdict', 'header', 'rate', 'concurrency'] : SETTING_NAMES;
    const guess = nearest(key.replaceAll(/[-_]/g, ''), known);
    throw new UsageError(`Unknown setting "${[...issue.path, key].join('.')}".${guess ? ` Did you mean "${guess}"?` : ''}`);
  }
  if (!name) throw new UsageError('Settings must be an object.');
  const definition: Definition = DEFINITIONS[name];
  const where = definition.flag ? naming(name) : [name, ...rest].join('.');
  const shown = !definition.secret && (typeof issue.input === 'number' || (quotesText && typeof issue.input === 'string'));
  throw new UsageError(`${where} ${issue.message}${shown ? `, not ${JSON.stringify(issue.input)}` : ''}.`);
}
