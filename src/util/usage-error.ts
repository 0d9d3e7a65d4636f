/** Input that cannot be used. Its message is one line that names the cause. */
export class UsageError extends Error {
  override name = 'UsageError';
}
