import { useRef, useState } from 'react';

export interface Rows<Row> {
  rows: { key: number; row: Row }[];
  add(row: Row): void;
  remove(key: number): void;
}

/** The repeated part of a form. Each row keeps its key, and with it what was typed, when another is removed. */
export function useRows<Row>(initial: Row[]): Rows<Row> {
  const [rows, setRows] = useState(initial.map((row, key) => ({ key, row })));
  const made = useRef(initial.length);
  return {
    rows,
    add: (row) => setRows([...rows, { key: made.current++, row }]),
    remove: (key) => setRows(rows.filter((each) => each.key !== key)),
  };
}
