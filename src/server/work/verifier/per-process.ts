import type { Context } from '../../store/context.ts';

/** Something that a server or worker has one of, made when it is first needed. */
export function perProcess<Thing>(make: (context: Context) => Thing): (context: Context) => Thing {
  const things = new WeakMap<Context['db'], Thing>();
  return (context) => {
    if (!things.has(context.db)) things.set(context.db, make(context));
    return things.get(context.db) as Thing;
  };
}
