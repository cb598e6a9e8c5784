// @ts-types="npm:@types/papaparse@5.5.3"
import Papa from "npm:papaparse@5.7.2";
import type { Rows } from "../session.ts";

/** What a spreadsheet would compute. A number with a sign is only a number. */
const FORMULA = /^(?![-+]?\d+(\.\d+)?([eE][-+]?\d+)?$)(\s*[-+=@]|[\t\r])/;

/** NULL is an empty field, and empty text is `""`. The byte order mark tells Excel the encoding. */
export function csvOf({ columns, rows }: Rows): string {
  const options = {
    escapeFormulae: FORMULA,
    quotes: (cell: unknown) => /^$|[;\t]/.test(`${cell}`),
  };
  return `\uFEFF${Papa.unparse([columns, ...rows] as unknown[][], options)}\r\n`;
}
