// The kinds of value that a test's fields hold. Each message completes the words `"<field>" …`.
// The mini edition starts 10 ms sooner.
import * as z from "npm:zod@4.6.7/mini";
import { DECIMAL_DIGITS, parseBound } from "./bounds.ts";
import { quoted } from "../source/diagnostic.ts";
import { isScalar } from "../source/located.ts";
import { nameParts } from "../sql/names.ts";
import { sqlProblem } from "../sql/text.ts";

export { z };

export type Kind<T> = z.ZodMiniType<T>;

/** Unlike `z.describe`, this adds no check that every parse would run. */
export function described<Schema extends Kind<unknown>>(
  schema: Schema,
  description: string,
  title?: string,
): Schema {
  z.globalRegistry.add(schema, { description, title });
  return schema;
}

export function required<Field extends Kind<unknown>>(kind: Field, description: string): Field {
  return described(kind.clone(), description);
}

export function optional<T>(kind: Kind<T>, description: string): z.ZodMiniOptional<Kind<T>> {
  return described(z.optional(kind), description);
}

export function defaulted<T>(
  kind: Kind<T>,
  value: z.core.util.NoUndefined<T>,
  description: string,
): z.ZodMiniDefault<Kind<T>> {
  return described(z._default(kind, value), description);
}

/** `kind`, after the ways to write a value are brought to one. */
export function normalized<T>(normalize: (value: unknown) => unknown, kind: Kind<T>): Kind<T> {
  return z.pipe(z.transform(normalize), kind);
}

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
  return normalized(
    (value) => isOne(value) ? [value] : value,
    z.array(item, { error: "must be a list in brackets, such as [a, b]" }).check(z.minLength(1)),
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

export const text: Kind<string> = checkedText(() => undefined);
export const column: Kind<string> = checkedText(nameProblem, unwrapped);
export const columns: Kind<string[]> = listOf(checkedText(nameProblem));
export const table: Kind<string> = checkedText(tableProblem, unwrapped);
export const condition: Kind<string> = checkedText((sql) => sqlProblem(sql, "condition"));
export const query: Kind<string> = checkedText((sql) => sqlProblem(sql, "query"));

export const twoTables: Kind<[string, string]> = z.pipe(
  z.custom((value) => Array.isArray(value) && value.length === 2, "must list exactly two tables"),
  z.tuple([table, table]) as Kind<[string, string]>,
);

export const threePartTable: Kind<string> = checkedText((name) => {
  if (tableProblem(name) || nameParts(name).length === 3) return tableProblem(name);
  return `must have three parts (catalog.schema.table), but is ${quoted(name)}`;
}, unwrapped);

export const newTable: Kind<string> = checkedText((name) => {
  const isAllowed = nameParts(name).every(({ text }) => /^[^\s./\p{Cc}]{1,255}$/u.test(text));
  if (isAllowed) return tableProblem(name);
  return 'must be a name that Unity Catalog allows: no space or "/", and at most 255 characters';
});

/** Safe as one file or folder name on every platform. */
export const fileName: Kind<string> = checkedText((name) => {
  const isSafe = /^(?![. ])[^/\\<>:"|?*\p{Cc}\p{Cs}]+(?<![. ])$/u.test(name);
  if (isSafe && new TextEncoder().encode(name).length <= 240) return undefined;
  return `${quoted(name)} cannot name a file. Leave out / \\ < > : " | ? * and dots or spaces ` +
    "at either end, and keep within 240 bytes";
});

export const bound: Kind<string> = checkedText((text) => {
  if (parseBound(text)) return undefined;
  return `must be a number of up to ${DECIMAL_DIGITS} digits (1234.5), a date (2024-01-31), ` +
    `a timestamp, current_date() or current_timestamp(), but is ${quoted(text)}`;
}, (value) => isScalar(value) ? parseBound(String(value))?.text ?? String(value) : value);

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

export const flag: Kind<boolean> = normalized(
  (value) => asKeyword(value) === "true" || (asKeyword(value) === "false" ? false : value),
  z.boolean({ error: "must be true or false" }),
);

const amountError = "must be a whole number from 0, or a share from 0% to 100% such as 0.5%";

/** A count of rows, or a share of them as text. */
export const amount: Kind<number | string> = normalized(
  (value) => {
    const text = isScalar(value) ? String(value).trim() : "";
    if (/^\+?\d+(\.0*)?$/.test(text)) return Number(text);
    return text.endsWith("%") ? `${parseBound(text.slice(0, -1))?.text}%` : value;
  },
  z.union([
    z.int({ error: amountError }).check(z.gte(0, amountError)),
    z.string().check(z.regex(/^(100(\.0{1,12})?|\d\d?(\.\d{1,12})?)%$/, amountError)),
  ], { error: amountError }),
);
