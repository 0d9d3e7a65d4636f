import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifySchema,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Context } from '../../store/context.ts';
import type { Role } from '../../store/schema/enums.ts';

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export type Routes = (app: App, context: Context) => void | Promise<void>;

/**
 * Who may call a route: anybody, any authenticated caller, a role in the workspace, an administrator, or the holder of the
 * metrics token. A route that declares none is closed.
 */
export type Access = 'public' | 'known' | Role | 'admin' | 'metrics';

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Access;
  }
}

/** A route's options. The schemas check its input, shape its answer and describe it in OpenAPI. */
export function allow<Schema extends FastifySchema>(
  access: Access,
  summary: string,
  schema: Schema,
): { config: { access: Access }; schema: Schema } {
  return { config: { access }, schema: { ...schema, summary, 'x-access': access, ...(access === 'public' && { security: [] }) } };
}

export const id = z.string().min(1).max(64);
export const byId = z.object({ id });
export const time = z.string().meta({ format: 'date-time' });
export const name = z
  .string()
  .trim()
  .min(1, 'takes some text')
  .max(200)
  .regex(/^\P{Cc}*$/u, 'takes one line of text');

export const noContent = { 204: z.undefined().describe('Done') };

/** A query parameter that repeats or takes commas. */
export const enumList = <const Values extends readonly [string, ...string[]]>(values: Values) =>
  z.preprocess((given) => [given].flat().flatMap((text) => String(text).split(',')), z.array(z.enum(values)));
