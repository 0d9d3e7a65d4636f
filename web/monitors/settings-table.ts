// The settings that a monitor's form shows. One that the API takes and that has no field does not compile.
import type { Field } from '../../src/model/settings/field.ts';
import { DEFINITIONS, type Definition } from '../../src/model/settings/schema.ts';
import type { Settings } from '../api/schema';

export type SettingName = keyof Settings;

const ROWS: Record<SettingName, Definition & { field: Field }> = DEFINITIONS;

/** A field that names no example shows the default. */
export const SETTINGS = Object.fromEntries(
  Object.entries(ROWS).flatMap(([name, { field, default: defaultValue }]) =>
    field ? [[name, { example: defaultValue?.toString(), ...field }]] : [],
  ),
) as Record<SettingName, Field>;
