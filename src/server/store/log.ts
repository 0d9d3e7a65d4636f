import type { FastifyRequest } from 'fastify';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

/** JSON lines on stderr. */
export function createLog(level: string): Logger {
  return pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: {
        // The route and not the URL, which may hold the token of a public report.
        req: ({ method, routeOptions, ip }: FastifyRequest) => ({ method, route: routeOptions.url, ip }),
        // A database error's other fields hold the values of its row.
        err: ({ name, message, stack, code }: NodeJS.ErrnoException) => ({ name, message, code, stack }),
      },
    },
    // A log on a full disk must not end the server. Lines that cannot be written are kept up to the limit, and then dropped.
    destination({ fd: 2, sync: true, maxLength: 1024 * 1024 }).on('error', () => {}),
  );
}
