// CSV and TSV: the names and types of their columns.
import { quoted } from "../../dsl/source/diagnostic.ts";
import type { SqlType } from "../duckdb/types.ts";
import { converted, type Notation, PLAIN } from "./conversions.ts";
import { stageCells } from "./delimited_rows.ts";
import { guessType } from "./guesses.ts";
import type { Reading, Source } from "./reading.ts";
import { guessTypes, HEAD_ROWS, type TextRow } from "./text_columns.ts";

/** A number whose one separator may start a fraction, or stand between thousands. */
const EITHER_WAY = /^-?[1-9]\d{0,2}[.,]\d{3}$/;
/** Text that someone would take for a number or a date. */
const LOOKS_TYPED = /^\s*[-+(]?\p{Sc}?\s?\d[\d\s.,:/'T-]*(\s?[AP]M|%|\p{Sc}|\))?\s*$/u;

export async function readDelimited(source: Source): Promise<Reading> {
  const { database, staging, declared, uses, warn } = source;
  const { columns: staged, delimiter, title } = await stageCells(source);
  const { rows: [header, ...rows] } = await database.query<TextRow>(
    `FROM ${staging} LIMIT ${HEAD_ROWS + 1}`,
  );
  // A header typed as "id, name" shows that such a space belongs to the separator.
  const isSpaced = header.length > 1 && header.slice(1).every((name) => name?.startsWith(" "));
  const head = rows.map((row) => row.map((cell) => isSpaced ? unspaced(cell) : cell || null));
  const from = `${staging} WHERE rowid > 0`;
  const notation = notationOf(head.flat(), delimiter);
  // Between commas, "1,2" is as likely a list as a number.
  const evident = delimiter === "," && notation.mark === "," ? PLAIN : notation;

  const columns = staged.map((cell, i) => {
    const name = header[i]?.trim() ?? "";
    const value = isSpaced
      ? `nullif(regexp_replace(${cell}, '^ +(null$|NULL$)?| +$', '', 'g'), '')`
      : `nullif(${cell}, '')`;
    const type = declared.get(name.toLowerCase())?.type;
    return { name, value, type, i, hints: { uses: uses(name), notation: evident } };
  });
  const undeclared = columns.filter(({ type }) => !type);
  const heads = head.map((row) => undeclared.map(({ i }) => row[i]));
  const guessed = await guessTypes(from, undeclared, heads, database);

  const typed = columns.flatMap((column) => {
    const { name, value, i, hints } = column;
    if (column.type) {
      const { type } = column;
      return { name, type, value: converted(value, type, { notation, declaredFor: name }) };
    }
    const type = guessed[undeclared.indexOf(column)];
    if (name === "" && type === "void") return [];
    // Pandas leaves the name of its index out.
    if (name === "" && i > 0) {
      throw new Error(
        `column ${i + 1} has no name in the header, ${quoted(header.join(delimiter))}. ` +
          "Name it, or delete that line if it is a title",
      );
    }
    const values = head.map((row) => row[i]).filter((cell) => cell !== null);
    const doubt = hints.uses.has("measure") && doubtOf(values, type, evident, delimiter);
    if (doubt) warn(`the column ${quoted(name)} ${doubt}`);
    return { name: name || "_c0", type, value: converted(value, type, { notation: evident }) };
  });
  if (title !== undefined && !isHeader(typed)) {
    throw new Error(
      `its first line, ${quoted(title)}, may be a title above the header, or the header itself. ` +
        `Delete a title, or else put each value that holds ${quoted(delimiter)} in quotes`,
    );
  }
  return { from, columns: typed };
}

function unspaced(cell: string | null): string | null {
  return cell?.replace(/^ +(null$|NULL$)?| +$/g, "") || null;
}

/** A row stands out as the header if it is all words, and what is beneath it is not. */
function isHeader(columns: Reading["columns"]): boolean {
  return columns.every(({ name }) => guessType([name], { uses: new Set() }) === "string") &&
    columns.some(({ type }) => type !== "string" && type !== "void");
}

/** The notation of most of the numbers that can be read in only one way. */
function notationOf(cells: TextRow, delimiter: string): Notation {
  const clear = cells.filter((cell) => cell !== null).filter((cell) => !EITHER_WAY.test(cell));
  const points = clear.filter((cell) => /^-?\d+(,\d{3})*\.\d+$/.test(cell)).length;
  const commas = clear.filter((cell) => /^-?\d+(\.\d{3})*,\d+$/.test(cell)).length;
  if (commas > 0 && (commas > points || commas === points && delimiter === ";")) {
    return { mark: ",", group: "." };
  }
  return points > 0 ? { mark: ".", group: "," } : PLAIN;
}

/** Why a column that tests compare or compute with may not be read as its author meant. */
function doubtOf(
  values: readonly string[],
  type: SqlType,
  notation: Notation,
  delimiter: string,
): string | undefined {
  if (type === "string" && values.length > 0 && values.every((value) => LOOKS_TYPED.test(value))) {
    const example = values.find((value) => guessType([value], { uses: new Set() }) === "string");
    return `is read as text, since ${quoted(example ?? values[0])} has more than one meaning. ` +
      "Declare its type, and write numbers as 1234.5 and dates as 2024-02-29";
  }
  const example = notation === PLAIN && delimiter === ";" &&
    values.find((value) => EITHER_WAY.test(value));
  if (example) {
    return `holds ${quoted(example)}, which is read as a fraction. If it is not, remove the point`;
  }
}
