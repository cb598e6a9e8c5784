// The kinds of value that a test's fields hold. Each message completes the words `"<field>" …`.
import * as z from "npm:zod@4.6.7";
import { DECIMAL_DIGITS, parseBound } from "./bounds.ts";
import { quoted } from "./diagnostic.ts";
import { isScalar } from "./located.ts";
import { nameParts } from "./names.ts";
import { sqlProblem } from "./sql_text.ts";

export { z };

const ACTIONS = ["fail", "warn", "drop"] as const;

function asText(value: unknown): unknown {
  return typeof value !== "string" && isScalar(value) ? String(value) : value;
}

/** Text for which `problemOf` finds nothing wrong. */
export function checkedText(
  problemOf: (text: string) => string | undefined,
  normalize: (value: unknown) => unknown = asText,
): z.ZodType<string> {
  const error = ({ input }: { input?: unknown }): string =>
    Array.isArray(input)
      ? "must be a single value, not a list"
      : input
      ? "must be text, not a mapping. Quote a value that starts with { or holds a colon"
      : 'has an empty entry. If it is the word "null", quote it';
  const problem = (text: string): string | undefined =>
    /\S/.test(text) ? problemOf(text) : "is blank";
  return z.preprocess(
    normalize,
    z.string({ error }).refine((text) => !problem(text), {
      error: ({ input }) => problem(input as string),
    }),
  );
}

/** A list of one may be written as its item, unless a comma makes that look like several. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  const isOne = (value: unknown): boolean => isScalar(value) && !/^[^`]*,/.test(String(value));
  return z.preprocess(
    (value) => isOne(value) ? [value] : value,
    z.array(item, { error: "must be a list in brackets, such as [a, b]" }).min(1),
  );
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
  const [leftover] = name.match(/\{\w+\}/) ?? [];
  if (leftover) return `has the token ${leftover}, which the substitutions file must define`;
  if (nameParts(name).length <= 3) return nameProblem(name);
  return `must have at most three parts (catalog.schema.table), but is ${quoted(name)}`;
}

function unwrapped(value: unknown): unknown {
  return asText(Array.isArray(value) && value.length === 1 ? value[0] : value);
}

export const text: z.ZodType<string> = checkedText(() => undefined);
export const column: z.ZodType<string> = checkedText(nameProblem, unwrapped);
export const columns: z.ZodType<string[]> = listOf(checkedText(nameProblem));
export const table: z.ZodType<string> = checkedText(tableProblem, unwrapped);
export const condition: z.ZodType<string> = checkedText((sql) => sqlProblem(sql, "condition"));
export const query: z.ZodType<string> = checkedText((sql) => sqlProblem(sql, "query"));

export const twoTables: z.ZodType<[string, string]> = z.unknown()
  .refine((value) => Array.isArray(value) && value.length === 2, "must list exactly two tables")
  .pipe(z.tuple([table, table]));

export const threePartTable: z.ZodType<string> = checkedText((name) => {
  if (tableProblem(name) || nameParts(name).length === 3) return tableProblem(name);
  return `must have three parts (catalog.schema.table), but is ${quoted(name)}`;
}, unwrapped);

export const newTable: z.ZodType<string> = checkedText((name) => {
  const isAllowed = nameParts(name).every(({ text }) => /^[^\s./\p{Cc}]{1,255}$/u.test(text));
  if (isAllowed) return tableProblem(name);
  return 'must be a name that Unity Catalog allows: no space or "/", and at most 255 characters';
});

/** Safe as one file or folder name on every platform. */
export const fileName: z.ZodType<string> = checkedText((name) => {
  const isSafe = /^(?![. ])[^/\\<>:"|?*\p{Cc}\p{Cs}]+(?<![. ])$/u.test(name);
  if (isSafe && new TextEncoder().encode(name).length <= 240) return undefined;
  return `${quoted(name)} cannot name a file. Leave out / \\ < > : " | ? * and dots or spaces ` +
    "at either end, and keep within 240 bytes";
});

export const bound: z.ZodType<string> = checkedText((text) => {
  if (parseBound(text)) return undefined;
  return `must be a number of up to ${DECIMAL_DIGITS} digits (1234.5), a date (2024-01-31), ` +
    `a timestamp, current_date() or current_timestamp(), but is ${quoted(text)}`;
}, (value) => isScalar(value) ? parseBound(String(value))?.text ?? String(value) : value);

/** Anything else is `fail`, and `validateTest` warns of it. */
export const action: z.ZodType<typeof ACTIONS[number]> = z.preprocess(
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

export const flag: z.ZodType<boolean> = z.preprocess(
  (value) => asKeyword(value) === "true" || (asKeyword(value) === "false" ? false : value),
  z.boolean({ error: "must be true or false" }),
);

const amountError = "must be a whole number from 0, or a share from 0% to 100% such as 0.5%";

/** A count of rows, or a share of them as text. */
export const amount: z.ZodType<number | string> = z.preprocess(
  (value) => {
    const text = isScalar(value) ? String(value).trim() : "";
    if (/^\+?\d+(\.0*)?$/.test(text)) return Number(text);
    return text.endsWith("%") ? `${parseBound(text.slice(0, -1))?.text}%` : value;
  },
  z.union([
    z.int({ error: amountError }).min(0, { error: amountError }),
    z.string().regex(/^(100(\.0{1,12})?|\d\d?(\.\d{1,12})?)%$/, { error: amountError }),
  ], { error: amountError }),
);
