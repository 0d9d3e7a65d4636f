import { vi } from 'vitest';
import { SERVER_COMMANDS } from '../../src/cli/server-commands.ts';
import { UsageError } from '../../src/util/usage-error.ts';

/**
 * Runs `backup`, `restore`, `move` or `token` in this process, one at a time, and resolves as `linkproof()` does.
 * For refusals and for setting up. Each command's main test runs the built one.
 */
export async function storageCommand([name, ...args], { env = {} } = {}) {
  const { run } = await SERVER_COMMANDS[name].load();
  for (const [variable, value] of Object.entries(env)) vi.stubEnv(variable, value);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const stdout = () => write.mock.calls.map(([text]) => text).join('');
  try {
    return { code: await run(args), stdout: stdout(), stderr: '' };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { code: 3, stdout: stdout(), stderr: error.message };
  } finally {
    write.mockRestore();
    vi.unstubAllEnvs();
  }
}
