import type { Report } from '../model/report.ts';

/** JSON.stringify leaves these as they are, and a terminal or a CI log would act on them. */
const UNSAFE_IN_LOGS = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;

export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNSAFE_IN_LOGS, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** An array with one item to a line, which suits grep and diff. It is streamed, since it may exceed the longest string. */
export function* jsonList(items: Iterable<unknown>, indent = ''): Iterable<string> {
  let before = '[';
  for (const item of items) {
    yield `${before}\n${indent}  ${toJson(item)}`;
    before = ',';
  }
  yield before === '[' ? '[]' : `\n${indent}]`;
}

export function* render(report: Report): Iterable<string> {
  let before = '{';
  for (const [key, value] of Object.entries(report)) {
    if (value === undefined) continue;
    yield `${before}\n  "${key}": `;
    yield* Array.isArray(value) ? jsonList(value, '  ') : [toJson(value)];
    before = ',';
  }
  yield '\n}\n';
}
