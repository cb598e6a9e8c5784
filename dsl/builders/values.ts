// Values and patterns that the data is held to. In a builder they are literal text.
import type { SpeltNumber } from "../model/model.gen.ts";
import { escapeTokens } from "../resolve/tokens.ts";
import { DefinitionError, quoted } from "../source/diagnostic.ts";
import { childOf, isMapping } from "../source/located.ts";
import { sparkName } from "../sql/names.ts";
import { sqlString } from "../sql/text.ts";
import type { Source } from "./rows.ts";

/** A value that {@link sqlValue} can write. */
export type Value = string | number | bigint | boolean;

/** A value in a list of those allowed. */
export type ListedValue = Value | Date | SpeltNumber | WithTokens;

/** A value or pattern whose tokens and variables are resolved. */
export interface WithTokens {
  /** The text, as YAML would give it. */
  readonly withTokens: string;
}

/**
 * Resolves the tokens in a listed value, a pattern or a case's value, which are otherwise literal.
 *
 * ```ts
 * import { acceptedValues, withTokens } from "@plumbline/plumbline";
 *
 * acceptedValues({ source: "orders", column: "region", values: [withTokens("${region}"), "all"] });
 * ```
 */
export function withTokens(text: string): WithTokens {
  return Object.freeze({ withTokens: text });
}

/** A literal value, pattern or row as YAML would give it. */
export function writtenLiteral(value: unknown, isListed = true): unknown {
  if (typeof value === "string") return escapeTokens(value);
  if (typeof value === "bigint") {
    if (Number.isSafeInteger(Number(value))) return Number(value);
    return isListed ? { number: String(value) } : String(value);
  }
  if (value instanceof Date) return writtenScalar(value);
  if (value instanceof RegExp) {
    const flags = value.flags.replace(/[^ims]/g, "");
    return escapeTokens((flags && `(?${flags})`) + value.source);
  }
  if (Array.isArray(value)) return value.map((item) => writtenLiteral(item, isListed));
  if (!isMapping(value)) return value;
  return childOf(value, "withTokens") ?? Object.fromEntries(
    Object.entries(value).filter(([, item]) => item !== undefined)
      .map(([key, item]) => [key, writtenLiteral(item, isListed)]),
  );
}

/** A bound or setting as YAML would give it. */
export function writtenScalar(value: unknown): unknown {
  if (value instanceof Date) return value.toJSON() ?? String(value);
  return typeof value === "bigint" ? String(value) : value;
}

export function tableName(source: Source<unknown>): string {
  return typeof source === "string" ? source : source?.name;
}

/**
 * A value as a Spark SQL literal. Text stays text: no token in it is resolved.
 *
 * ```ts
 * import { customExpectations, sqlName, sqlValue } from "@plumbline/plumbline";
 *
 * const never = (source: string, column: string, value: string) =>
 *   customExpectations({
 *     source,
 *     expectations: [{ name: "never", expression: `${sqlName(column)} <> ${sqlValue(value)}` }],
 *   });
 * never("menu", "Dish Name", "chef's choice");
 * ```
 */
export function sqlValue(value: Value): string {
  if (typeof value === "string") return sqlString(value);
  if (typeof value === "boolean" || typeof value === "bigint" || Number.isFinite(value)) {
    return String(value);
  }
  throw new DefinitionError(`${quoted(value)} is not text, a finite number or a boolean.`);
}

/** A table or column name as Spark SQL, quoted where it needs it once its tokens are resolved. */
export function sqlName(name: Source<unknown>): string {
  const text = tableName(name);
  if (/\{\w+\}/.test(text)) return `\${name:${text}}`;
  const sql = typeof text === "string" && sparkName(text);
  if (!sql) throw new DefinitionError(`${quoted(text)} is not a table or column name.`);
  return sql;
}
