// CSV and TSV: the names and types of their columns.
import { quoted } from "../../dsl/source/diagnostic.ts";
import { type Notation, PLAIN } from "./conversions.ts";
import { stageCells } from "./delimited_rows.ts";
import { typeOfOne } from "./guesses.ts";
import type { Column, Reading, Source } from "./reading.ts";
import { HEAD_ROWS, type TextColumn, type TextRow, typedColumns } from "./text_columns.ts";

/** A number whose one separator may start a fraction, or stand between thousands. */
const EITHER_WAY = /^-?[1-9]\d{0,2}[.,]\d{3}$/;
const FRACTION = /^-?\d+(?:(?<group>[.,' \u00a0\u202f])\d{3})*(?<mark>[.,])\d+$/;
const SPACING = "^ +(null$|NULL$)?| +$";

export async function readDelimited(source: Source): Promise<Reading> {
  const { database, staging } = source;
  const { columns: cells, delimiter, title } = await stageCells(source);
  const { rows: [header, ...rows] } = await database.query<TextRow>(
    `FROM ${staging} LIMIT ${HEAD_ROWS + 1}`,
  );
  // A header typed as "id, name" shows that such a space belongs to the separator.
  const isSpaced = header.length > 1 && header.slice(1).every((name) => name?.startsWith(" "));
  const heads = cells.map((_, i) =>
    rows.map((row) => (isSpaced ? row[i]?.replace(RegExp(SPACING, "g"), "") : row[i]) || null)
  );
  const notation = notationOf(heads.flat(), delimiter);
  const written = cells.map((cell, i): TextColumn => {
    const name = header[i]?.trim() ?? "";
    const declared = source.declared.get(name.toLowerCase())?.type;
    const value = isSpaced ? `nullif(regexp_replace(${cell}, '${SPACING}', '', 'g'), '')` : cell;
    // Between commas, "1,2" is as likely a list as a number, unless it is used as one.
    const mayBeList = delimiter === "," && notation.mark === "," && !declared &&
      !source.uses(name).has("measure");
    return { name, value, head: heads[i], declared, notation: mayBeList ? PLAIN : notation };
  });
  if (notation === PLAIN && delimiter === ";") warnOfPoints(written, source);

  const from = `${staging} WHERE rowid > 0`;
  const columns = (await typedColumns(written, from, source)).flatMap((column, i) => {
    if (column.name !== "") return column;
    if (column.type === "void") return [];
    // Pandas leaves the name of its index out.
    if (i === 0) return { ...column, name: "_c0" };
    throw new Error(
      `column ${i + 1} has no name in the header, ${quoted(header.join(delimiter))}. ` +
        "Name it, or delete that line if it is a title",
    );
  });
  if (title !== undefined && !standsOut(columns)) {
    throw new Error(
      `its first line, ${quoted(title)}, may be a title above the header, or the header itself. ` +
        `Delete a title, or else put each value that holds ${quoted(delimiter)} in quotes`,
    );
  }
  return { from, columns };
}

/** A row is surely the header if it is all words, and what is beneath it is not. */
function standsOut(columns: readonly Column[]): boolean {
  return columns.every(({ name }) => typeOfOne(name) === "string") &&
    columns.some(({ type }) => type !== "string" && type !== "void");
}

/** The notation of most of the fractions that can be read in only one way. */
function notationOf(cells: TextRow, delimiter: string): Notation {
  const fractions = cells.filter((cell) => cell && !EITHER_WAY.test(cell))
    .map((cell) => cell?.match(FRACTION)?.groups).filter((parts) => parts !== undefined).filter((
      { group, mark },
    ) => group !== mark);
  if (fractions.length === 0) return PLAIN;
  const commas = fractions.filter(({ mark }) => mark === ",").length * 2 - fractions.length;
  const mark = commas > 0 || commas === 0 && delimiter === ";" ? "," : ".";
  const group = fractions.find((each) => each.mark === mark && each.group)?.group;
  return { mark, group: group ?? (mark === "," ? "." : ",") };
}

/** Where semicolons separate, 1.234 is often a thousand times what it seems. */
function warnOfPoints(columns: readonly TextColumn[], { uses, warn }: Source): void {
  for (const { name, head } of columns.filter(({ name }) => uses(name).has("measure"))) {
    const value = head.find((cell) => cell?.includes(".") && EITHER_WAY.test(cell));
    if (!value) continue;
    warn(
      `${quoted(value)} in the column ${quoted(name)} is read as a fraction. ` +
        "If the point separates thousands, remove it",
    );
  }
}
