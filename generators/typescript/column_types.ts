// Spark's column types in TypeScript.
import { camelCase } from "../../dsl/builders/spelling.ts";
import { canonicalType, isColumnType } from "../../dsl/model/column_types.ts";
import { call, type Code, propertyName } from "./code.ts";

/** The types that `column` has a method for, and what they hold. */
const CONTENTS = new Map([
  ...["tinyint", "smallint", "int", "bigint", "float", "double", "decimal"]
    .map((type) => [type, "number"] as const),
  ...["date", "timestamp", "timestamp_ntz"].map((type) => [type, "Date"] as const),
  ["string", "string"],
  ["boolean", "boolean"],
  ["binary", "Uint8Array"],
]);

/** The TypeScript type of a column's values. */
export function contentsOf(type: unknown): string {
  if (typeof type !== "string" || !isColumnType(type)) return "unknown";
  const words = type.match(/`[^`]*`|\w+(?:\s*\([^)]*\))?|[<>,]/g)!;
  const read = (): string => {
    const word = canonicalType(words.shift()!).replace(/\(.*/, "");
    if (words[0] !== "<") return CONTENTS.get(word) ?? "unknown";
    const members: string[] = [];
    while (words.shift() !== ">") {
      const name = word === "struct" && words.shift()!.replaceAll("`", "");
      members.push(name ? `${propertyName(name)}: ${read()}` : read());
    }
    if (word === "struct") return `{ ${members.join("; ")} }`;
    return word === "array" ? `${members[0]}[]` : "unknown";
  };
  return read();
}

/** The call that starts a column. Unless `isTyped`, the compiler is told nothing of its values. */
export function columnStart(column: string, type: unknown, isTyped: boolean): Code {
  if (type === undefined) return call(`${column}.any`);
  if (typeof type !== "string") return call(`${column}.of`, type);
  const [, precision, scale] = type.match(/^decimal\((\d+), ?(\d+)\)$/) ?? [];
  if (isTyped && precision) return call(`${column}.decimal`, Number(precision), Number(scale));
  if (isTyped && CONTENTS.has(type) && type !== "decimal") {
    return call(`${column}.${camelCase(type)}`);
  }
  const contents = isTyped ? contentsOf(type) : "unknown";
  return call(`${column}.of${contents === "unknown" ? "" : `<${contents}>`}`, type);
}
