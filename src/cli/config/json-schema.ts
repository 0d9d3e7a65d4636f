import * as z from 'zod/mini';
import {
  DEFINITIONS,
  type Definition,
  helpOf,
  SETTING_NAMES,
  type SettingName,
  settingsSchema,
} from '../../model/settings/schema.ts';
import { capitalized } from '../../util/plain-text.ts';
import { CONFIG_VERSION, ONLY_WHEN_NAMED } from './config.ts';

function descriptionOf(name: SettingName): string {
  const { flag }: Definition = DEFINITIONS[name];
  const help = helpOf(name);
  const sentence = flag?.startsWith('--no-') ? `False: ${help}.` : `${capitalized(help)}.`;
  const named = (ONLY_WHEN_NAMED as readonly string[]).includes(name) ? ' Only in a config named with -c.' : '';
  return name === 'format' ? `Any of: ${help}.` : sentence + named;
}

/** The content of schema/config.json. */
export function configJsonSchema(): object {
  const { $schema, properties = {}, ...rest } = z.toJSONSchema(settingsSchema(), { target: 'draft-7', io: 'input' });
  const settings = SETTING_NAMES.map((name) => [name, { description: descriptionOf(name), ...(properties[name] as object) }]);
  return {
    $schema,
    title: 'Linkproof config',
    ...rest,
    properties: {
      $schema: { description: 'Where an editor finds this schema.', type: 'string' },
      version: { description: 'The version of the config format.', const: CONFIG_VERSION },
      ...Object.fromEntries(settings),
    },
  };
}
