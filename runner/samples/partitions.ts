// The `key=value` folders of a Parquet table, typed as Spark types them.
import { relative } from "node:path";
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import { decimal, type SqlType } from "../duckdb/types.ts";
import { typeOfOne } from "./guesses.ts";
import type { SampleFile } from "./sample_files.ts";

export interface Partition {
  readonly name: string;
  readonly type: SqlType;
  /** One for each of the table's files. */
  readonly values: readonly (string | null)[];
}

/** How Spark takes one value, by the first pattern that it matches. */
const KINDS = {
  whole: /^[+-]?\d+$/,
  double: /^[+-]?(\d*\.\d+|NaN|Infinity)$/,
  date: /^\d{4}-\d\d-\d\d$/,
  timestamp: /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d)?$/,
  /** What else Java takes for a number, or Spark for a time of day. */
  unusual: /^\s*[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?[df]?|0x.*p.*)\s*$|^\d\d:\d\d:\d\d(\.\d+)?$/i,
};

export function partitionsOf({ path, parts }: SampleFile): Partition[] {
  const pairs = parts.map((part) =>
    relative(path, part).split(/[\\/]/).slice(0, -1).filter((folder) => folder.includes("="))
      .map((folder) => folder.split(/=(.*)/s))
  );
  const [names, ...others] = pairs.map((each) => each.map(([name]) => unescaped(name)));
  if (others.some((each) => each.join("/").toLowerCase() !== names.join("/").toLowerCase())) {
    throw new Error("its files differ in their key=value folders");
  }
  return names.map((name, i) => {
    const written = pairs.map((each) => each[i][1]);
    const isNull = (value: string): boolean => value === "__HIVE_DEFAULT_PARTITION__";
    return {
      name,
      type: typeOf(written.filter((value) => !isNull(value))),
      values: written.map((value) => isNull(value) ? null : unescaped(value)),
    };
  });
}

function unescaped(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));
}

function kindOf(written: string): string {
  // Only in a time does Spark look behind the escapes.
  const value = written.replace(/%3A/gi, ":").replace(/(?<=^\d{4}-\d\d-\d\d)%20/, " ");
  const [kind = "string"] = Object.entries(KINDS).find(([, form]) => form.test(value)) ?? [];
  if (kind === "date" || kind === "timestamp") {
    return typeOfOne(value) as string;
  }
  if (kind !== "whole") return kind;
  const fits = (bits: number): boolean => BigInt.asIntN(bits, BigInt(value)) === BigInt(value);
  if (fits(64)) return fits(32) ? "int" : "bigint";
  return digitsOf(value) <= DECIMAL_DIGITS ? "decimal" : "double";
}

function digitsOf(whole: string): number {
  return whole.replace(/^[+-]?0*/, "").length;
}

function typeOf(values: readonly string[]): SqlType {
  const kinds = new Set(values.map(kindOf));
  const areAll = (...allowed: string[]): boolean => kinds.isSubsetOf(new Set(allowed));
  if (kinds.size === 0) return "void";
  if (areAll("int")) return "int";
  if (areAll("int", "bigint")) return "bigint";
  if (areAll("int", "bigint", "decimal")) {
    return decimal(Math.max(kinds.has("bigint") ? 20 : 0, ...values.map(digitsOf)), 0);
  }
  if (areAll("int", "double")) return "double";
  if (areAll("date")) return "date";
  if (areAll("date", "timestamp")) return "timestamp";
  const isUnusual = kinds.has("unusual") && !kinds.has("string");
  return isUnusual ? { kind: "opaque", name: "unusual partition values" } : "string";
}
