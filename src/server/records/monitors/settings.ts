import { masker } from '../../../engine/verdict/secrets.ts';
import { DEFINITIONS, SETTING_NAMES, type SettingName, type Settings } from '../../../model/settings/schema.ts';
import type { Context } from '../../store/context.ts';
import { fromJson } from '../../store/schema/json.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { Vault } from '../../store/vault.ts';
import { networkOf } from '../accounts/workspaces.ts';

/** The settings that may come through the API: none reads a local file or widens what can be reached. A monitor has no preview. */
export const API_SETTINGS: SettingName[] = SETTING_NAMES.filter((name) => !DEFINITIONS[name].local && name !== 'baseUrl');
export const OPEN_SETTINGS: SettingName[] = API_SETTINGS.filter((name) => !DEFINITIONS[name].secret);
export const SECRET_SETTINGS: SettingName[] = API_SETTINGS.filter((name) => DEFINITIONS[name].secret);

/** Nobody waits for a monitor, so it crawls more slowly than the command does. */
const MONITOR_DEFAULTS: Settings = { rate: 5, budget: '30m' };

export const pick = (settings: Settings, names: readonly SettingName[]): Settings =>
  Object.fromEntries(names.filter((name) => settings[name] !== undefined).map((name) => [name, settings[name]]));

export const settingsInForce = (monitor: MonitorRow): Settings => ({
  ...MONITOR_DEFAULTS,
  ...pick(fromJson(monitor.settings), OPEN_SETTINGS),
});

/** The start URL as reports spell it, with any secret in its query masked. */
export const startOf = ({ url }: MonitorRow): string => masker([])(url);

export const secretsOf = (vault: Vault, { sealed }: MonitorRow): Settings => (sealed ? vault.open<Settings>(sealed) : {});

export const allSettings = (vault: Vault, monitor: MonitorRow): Settings => ({
  ...settingsInForce(monitor),
  ...secretsOf(vault, monitor),
});

/** Everything that the engine is given for a monitor. */
export async function engineSettings(context: Context, monitor: MonitorRow): Promise<Settings> {
  const allowNetwork = await networkOf(context, monitor.workspaceId);
  return { ...allSettings(context.vault, monitor), allowNetwork };
}
