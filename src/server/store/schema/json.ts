/** JSON text that remembers what it holds. */
export type Json<Value> = string & { readonly holds: Value };

export const toJson = <Value>(value: Value): Json<Value> => JSON.stringify(value) as Json<Value>;

export function fromJson<Value>(text: Json<Value>): Value;
export function fromJson<Value>(text: Json<Value> | null): Value | null;
export function fromJson<Value>(text: Json<Value> | null): Value | null {
  return text === null ? null : JSON.parse(text);
}

export type Flag = 0 | 1;
