/** npm passes a Ctrl-C on to a command that has already had it from the terminal. */
const ECHO_MS = 500;

/** The first Ctrl-C or SIGTERM aborts the signal, so that the report so far is written. A second ends the process. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  const interrupt = (): void => {
    first ??= performance.now();
    if (performance.now() - first > ECHO_MS) process.exit(130);
    controller.abort();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}
