// Errors as RFC 9457 problems.

import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { DISK_FULL } from '../../store/disk.ts';
import { isDiskFull, isOutage } from '../../store/outage.ts';

export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});
export type ProblemDetails = z.infer<typeof problemSchema>;
export type FieldError = NonNullable<ProblemDetails['errors']>[number];

const MAX_ERRORS = 20;

/** Thrown by a route to answer with a problem. Inside a transaction, it also undoes the changes. */
export class HttpError extends Error {
  readonly statusCode: number;
  readonly errors?: FieldError[];
  constructor(statusCode: number, detail: string, errors?: FieldError[]) {
    super(detail);
    this.statusCode = statusCode;
    this.errors = errors;
  }
}

export function badFields(errors: FieldError[]): HttpError {
  const shown = errors.slice(0, MAX_ERRORS);
  return new HttpError(400, shown.map(({ field, message }) => `${field}: ${message}`).join('; '), shown);
}

export const badField = (field: string, message: string): HttpError => badFields([{ field, message }]);

/** What belongs to another workspace is answered like what does not exist. */
export function orNotFound<Row>(row: Row | undefined, noun: string): Row {
  if (row === undefined) throw new HttpError(404, `There is no such ${noun}.`);
  return row;
}

function fieldErrors({ validation = [], validationContext = 'body' }: FastifyError): FieldError[] {
  return validation.flatMap(({ keyword, instancePath, params, message = 'is not valid' }) => {
    const path = instancePath.split('/').filter(Boolean);
    if (keyword !== 'unrecognized_keys') return [{ field: path.join('.') || validationContext, message }];
    return (params.keys as string[]).map((key) => ({ field: [...path, key].join('.'), message: 'cannot be set here' }));
  });
}

export function sendProblem(thrown: FastifyError | HttpError, request: FastifyRequest, reply: FastifyReply): void {
  const known = isOutage(thrown) ? new HttpError(503, isDiskFull(thrown) ? DISK_FULL : 'The database does not answer.') : thrown;
  const error = 'validation' in known && known.validation ? badFields(fieldErrors(known)) : known;
  const expected = error instanceof HttpError || (error.statusCode ?? 500) < 500;
  if (!expected) request.log.error({ err: error }, 'request failed');
  const status = expected ? (error.statusCode as number) : 500;
  const problem: ProblemDetails = {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    detail: expected ? error.message : 'Something went wrong on the server. Its log has the details.',
    errors: error instanceof HttpError ? error.errors : undefined,
  };
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  reply.code(status).type('application/problem+json').send(JSON.stringify(problem));
}
