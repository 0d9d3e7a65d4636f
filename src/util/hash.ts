/** Differs in every process, so that no page can be written to make its names collide. */
const SEED = Math.floor(Math.random() * 2 ** 30);

/** A quick 30-bit hash of a text or a part of it. Never stored, and not for secrets. */
export function hashOf(text: string, start = 0, end = text.length): number {
  let value = SEED;
  for (let i = start; i < end; i++) {
    value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
    value ^= value >>> 15;
  }
  return value >>> 2;
}
