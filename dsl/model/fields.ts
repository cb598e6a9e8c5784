// The values that a test's fields hold. Each message completes the words `"<field>" …`.
import { DECIMAL_DIGITS, isNow, isNumeric, parseBound } from "./bounds.ts";
import { isColumnType } from "./column_types.ts";
import { quoted } from "../source/diagnostic.ts";
import { isEmpty, isMapping, isScalar, withoutEmpty } from "../source/located.ts";
import { nameParts } from "../sql/names.ts";
import { sqlProblem } from "../sql/text.ts";
import {
  described,
  type FieldKind,
  type Kind,
  kindsOfShape,
  marked,
  normalized,
  required,
  z,
} from "./field.ts";

export { type Kind, normalized, z };

const ACTIONS = ["fail", "warn", "drop"] as const;

function asText(value: unknown): unknown {
  return typeof value !== "string" && isScalar(value) ? String(value) : value;
}

/** Text for which `problemOf` finds nothing wrong. */
export function checkedText(
  problemOf: (text: string) => string | undefined,
  normalize: (value: unknown) => unknown = asText,
): Kind<string> {
  const error = ({ input }: { input?: unknown }): string =>
    Array.isArray(input)
      ? "must be a single value, not a list"
      : input
      ? "must be text, not a mapping. Quote a value that starts with { or holds a colon"
      : 'has an empty entry. If it is the word "null", quote it';
  const problem = (text: string): string | undefined =>
    /\S/.test(text) ? problemOf(text) : "is blank";
  return normalized(
    normalize,
    z.string({ error }).check(
      z.refine((text) => !problem(text), { error: ({ input }) => problem(input as string) }),
    ),
  );
}

/** A list of one may be written as its item, unless a comma makes that look like several. */
export function listOf<T>(item: Kind<T>): Kind<T[]> {
  const isOne = (value: unknown): boolean => isScalar(value) && !/^[^`]*,/.test(String(value));
  const list = normalized(
    (value) => isOne(value) ? [value] : value,
    z.array(item, { error: "must be a list in brackets, such as [a, b]" }).check(z.minLength(1)),
  );
  return marked(list, { isList: true }, item);
}

/** A list of mappings, in which an empty value is absent. */
export function entriesOf<Shape extends z.core.$ZodShape>(
  title: string,
  description: string,
  shape: Shape,
): Kind<z.output<z.ZodMiniObject<Shape, z.core.$strict>>[]> {
  const error = `must hold entries with ${Object.keys(shape).map(quoted).join(", ")}`;
  const entry = described(z.strictObject(shape, { error }), description, title);
  const list = z.array(
    normalized((value) => isMapping(value) ? withoutEmpty(value) : value, entry),
    { error: "must be a list" },
  ).check(z.minLength(1));
  return marked(list, { holds: "entries", isList: true, entry: kindsOfShape(shape) });
}

function holding<T>(holds: FieldKind["holds"], kind: Kind<T>, marks?: Partial<FieldKind>): Kind<T> {
  return marked(kind, { holds, ...marks });
}

/** Most names, which need no closer look. */
const ORDINARY_NAME = /^\w+(?:\.\w+){0,2}$/;

function nameProblem(name: string): string | undefined {
  if (ORDINARY_NAME.test(name)) return undefined;
  if (name.includes("${")) return "has ${ in a name, where Spark would replace it";
  if (nameParts(name).length > 0) return undefined;
  return `has an empty part or a stray back-quote in ${quoted(name)}`;
}

function tableProblem(name: string): string | undefined {
  if (ORDINARY_NAME.test(name)) return undefined;
  if (nameParts(name).length <= 3) return nameProblem(name);
  return `must have at most three parts (catalog.schema.table), but is ${quoted(name)}`;
}

function unwrapped(value: unknown): unknown {
  return asText(Array.isArray(value) && value.length === 1 ? value[0] : value);
}

export const text: Kind<string> = checkedText(() => undefined);
export const column: Kind<string> = holding("column", checkedText(nameProblem, unwrapped));
export const columns: Kind<string[]> = listOf(holding("column", checkedText(nameProblem)));
export const table: Kind<string> = holding("table", checkedText(tableProblem, unwrapped));
export const condition: Kind<string> = holding(
  "sql",
  checkedText((sql) => sqlProblem(sql, "condition")),
);
export const query: Kind<string> = holding("sql", checkedText((sql) => sqlProblem(sql, "query")));

export const id: Kind<string> = holding("scalar", text.clone());
export const unreadTables: Kind<string[]> = marked(listOf(table), { isUnread: true });

export const twoTables: Kind<[string, string]> = holding(
  "table",
  z.pipe(
    z.custom((value) => Array.isArray(value) && value.length === 2, "must list exactly two tables"),
    z.tuple([table, table]) as Kind<[string, string]>,
  ),
  { isList: true },
);

export const threePartTable: Kind<string> = holding(
  "table",
  checkedText((name) => {
    if (tableProblem(name) || nameParts(name).length === 3) return tableProblem(name);
    return `must have three parts (catalog.schema.table), but is ${quoted(name)}`;
  }, unwrapped),
);

export const newTable: Kind<string> = holding(
  "table",
  checkedText((name) => {
    const isAllowed = nameParts(name).every(({ text }) => /^[^\s./\p{Cc}]{1,255}$/u.test(text));
    if (isAllowed) return tableProblem(name);
    return 'must be a name that Unity Catalog allows: no space or "/", and at most 255 characters';
  }),
  { isUnread: true },
);

/** Safe as one file or folder name on every platform. */
export const fileName: Kind<string> = checkedText((name) => {
  const isSafe = /^(?![. ])[^/\\<>:"|?*\p{Cc}\p{Cs}]+(?<![. ])$/u.test(name);
  if (isSafe && new TextEncoder().encode(name).length <= 240) return undefined;
  return `${quoted(name)} cannot name a file. Leave out / \\ < > : " | ? * and dots or spaces ` +
    "at either end, and keep within 240 bytes";
});

export const bound: Kind<string> = holding(
  "scalar",
  checkedText((text) => {
    if (parseBound(text)) return undefined;
    return `must be a number of up to ${DECIMAL_DIGITS} digits (1234.5), a date (2024-01-31), ` +
      `a timestamp, current_date() or current_timestamp(), but is ${quoted(text)}`;
  }, (value) => isScalar(value) ? parseBound(String(value))?.text ?? String(value) : value),
);

/** Anything else is `fail`, and `validateTest` warns of it. */
export const action: Kind<typeof ACTIONS[number]> = normalized(
  (value) => asAction(value) ?? "fail",
  z.enum(ACTIONS),
);

export function asAction(value: unknown): typeof ACTIONS[number] | undefined {
  const keyword = asKeyword(value);
  return ACTIONS.find((action) => action === keyword);
}

/** Enum values ignore letter case. */
export function asKeyword(value: unknown): unknown {
  return typeof value === "string" ? value.trim().toLowerCase() : value;
}

export const flag: Kind<boolean> = holding(
  "scalar",
  normalized(
    (value) => asKeyword(value) === "true" || (asKeyword(value) === "false" ? false : value),
    z.boolean({ error: "must be true or false" }),
  ),
);

const amountError = "must be a whole number from 0, or a share from 0% to 100% such as 0.5%";

/** A count of rows, or a share of them as text. */
export const amount: Kind<number | string> = holding(
  "scalar",
  normalized(
    (value) => {
      const text = isScalar(value) ? String(value).trim() : "";
      if (/^\+?\d+(\.0*)?$/.test(text)) return Number(text);
      return text.endsWith("%") ? `${parseBound(text.slice(0, -1))?.text}%` : value;
    },
    z.union([
      z.int({ error: amountError }).check(z.gte(0, amountError)),
      z.string().check(z.regex(/^(100(\.0{1,12})?|\d\d?(\.\d{1,12})?)%$/, amountError)),
    ], { error: amountError }),
  ),
);

/** A number from 0 or a share, as text so that it keeps every digit. */
export const difference: Kind<string> = holding(
  "scalar",
  checkedText(
    (text) =>
      /^\d+(\.\d+)?%?$/.test(text) && parseBound(text.replace("%", ""))?.kind === "decimal"
        ? undefined
        : "must be a number from 0, or a share such as 0.5%",
    (value) =>
      isScalar(value)
        ? String(value).trim().replace(/^[^%]+/, (number) => parseBound(number)?.text ?? number)
        : value,
  ),
);

export const duration: Kind<string> = checkedText(
  (text) =>
    /^\d{1,7} (minute|hour|day)s?$/.test(text)
      ? undefined
      : 'must be whole minutes, hours or days, such as "2 hours"',
  (value) => asKeyword(asText(value)),
);

/** JavaScript finds brackets as Java does, except in a class within a class, a quote or a comment. */
function hasUnpairedBracket(pattern: string): boolean {
  if (/\\Q|\(\?[a-z]*x|\[[^\]]*\[|\[\^?\]/.test(pattern)) return false;
  try {
    new RegExp(pattern.replace(/\(\?[a-zA-Z-]+\)/g, "()"));
    return false;
  } catch (error) {
    return /: (Unterminated|Unmatched)[^:]*$/.test(String(error));
  }
}

/** Spaces count in a pattern, so one of spaces alone is not blank. */
export const pattern: Kind<string> = holding(
  "literal",
  normalized(
    asText,
    z.string({ error: "must be text. Quote a pattern that starts with [ or {" }).check(
      z.minLength(1),
      z.refine((text) => !hasUnpairedBracket(text), "has a bracket without its partner"),
    ),
  ),
);

/** A number as it is spelt, where a JavaScript number would lose digits or zeros. */
const speltNumber = described(
  z.strictObject({
    number: required(
      z.string().check(z.refine((text) => isNumeric(parseBound(text)), "must be a number")),
      "Its digits.",
    ),
  }),
  "A listed number that keeps its spelling, such as `1.50`.",
  "SpeltNumber",
);

export const values: Kind<(string | number | boolean | { number: string })[]> = listOf(
  holding(
    "literal",
    z.union([z.string(), z.number(), z.boolean(), speltNumber], {
      error: ({ input }) =>
        input === null
          ? 'lists NULL, which passes unless "allow_nulls" is false. If it is the word, quote it'
          : "must list text, numbers or booleans",
    }),
  ),
);

/** Names, a mapping of names to types, or a list of names and such mappings. */
export const typedColumns: Kind<Record<string, string | null>> = holding(
  "column",
  normalized(
    (value) => {
      if (isEmpty(value)) return value;
      const entries = [value].flat().flatMap((entry): [unknown, unknown][] => {
        if (!isMapping(entry)) return [[entry ?? "", null]];
        // `{name: string}` is a column called name, and `{name: id}` is one called id.
        const isSpeltOut = Array.isArray(value) && "name" in entry &&
          Object.keys(entry).every((key) => key === "name" || key === "type") &&
          ("type" in entry || !isColumnType(String(entry.name)));
        return isSpeltOut ? [[entry.name, entry.type ?? null]] : Object.entries(entry);
      });
      // A repeated name would lose one of its types.
      if (new Set(entries.map(([name]) => String(name))).size < entries.length) return entries;
      // zod passes over a key of this name.
      return Object.fromEntries(
        entries.map(([name, type]) => [name === "__proto__" ? "`__proto__`" : name, type]),
      );
    },
    z.record(
      z.string().check(z.refine((name) => !nameProblem(name))),
      z.nullable(
        checkedText((type) =>
          isColumnType(type)
            ? undefined
            : `${quoted(type)} is no Spark type, such as bigint or decimal(12, 2)`
        ),
      ),
      { error: "must list names or map them to types, each name once" },
    ).check(z.refine((columns) => Object.keys(columns).length > 0, "names no column")),
  ),
  { isList: true },
);

/** A fixed date or timestamp. */
export const moment: Kind<string> = checkedText((text) => {
  const bound = parseBound(text);
  return bound && !isNumeric(bound) && !isNow(bound)
    ? undefined
    : "must be a timestamp such as 2026-03-01T12:00:00Z";
});

export function integer(min: number, max: number, error: string): Kind<number> {
  return normalized(
    (value) => isScalar(value) && /^\d+$/.test(String(value)) ? Number(value) : value,
    z.int({ error }).check(z.gte(min, error), z.lte(max, error)),
  );
}

export const count: Kind<number> = holding(
  "scalar",
  integer(0, Number.MAX_SAFE_INTEGER, "must be a whole number from 0"),
);

const rowsError =
  "must give each table a list of rows, such as orders: [{ id: 1 }], or [] for none";

export const rowsByTable: Kind<Record<string, Record<string, unknown>[]>> = holding(
  "data",
  z.record(
    z.string(),
    z.array(z.record(z.string(), z.unknown(), { error: rowsError }), { error: rowsError }),
    { error: rowsError },
  ),
);
