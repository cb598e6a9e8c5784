// The TypeScript that `infer` writes.
import { claimName, plainWord } from "../../dsl/sql/names.ts";
import { isMoment, isNumber, type SqlType } from "../duckdb/types.ts";
import { type ProfiledTable, spelling, type Suggestion } from "./suggestions.ts";

export type Handles = ReadonlyMap<ProfiledTable, string>;

/** A variable for each table. The ending keeps it apart from keywords and builders. */
export function handlesOf(tables: readonly ProfiledTable[]): Handles {
  const taken = new Set<string>();
  return new Map(tables.map((table) => {
    const word = plainWord(table.name).toLowerCase()
      .replace(/_+(.?)/g, (_, letter) => letter.toUpperCase());
    return [table, claimName(`${/^[a-z]/i.test(word) ? "" : "sample"}${word}Table`, taken)];
  }));
}

export function tablesModule(handles: Handles, misnamed: readonly string[]): string {
  const declarations = [...handles].map(([{ name, rows, columns }, handle]) => {
    const members = columns.map(({ name, type, filled }) =>
      `  ${member(name, type)}${filled < rows || rows === 0 ? " | null" : ""};\n`
    );
    return `export const ${handle} = table<{\n${members.join("")}}>(${JSON.stringify(name)});\n`;
  });
  const notes = misnamed.map((name) => `// No table can be named after ${JSON.stringify(name)}.\n`);
  return `// The sample tables and their columns. Give each its full name before you generate.
import { table } from "@plumbline/plumbline";

${[...declarations, ...notes].join("\n")}`;
}

function member(name: string, type: SqlType): string {
  const key = /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(spelling(name));
  return `${key}: ${typeScriptType(type)}`;
}

function typeScriptType(type: SqlType): string {
  if (isNumber(type)) return "number";
  if (isMoment(type)) return "Date";
  if (typeof type === "string") return type === "binary" ? "Uint8Array" : type;
  if (type.kind === "array") return `${typeScriptType(type.element)}[]`;
  if (type.kind !== "struct") return "unknown";
  return `{ ${type.fields.map(({ name, type }) => member(name, type)).join("; ")} }`;
}

export function testsModule(suggestions: readonly Suggestion[], handles: Handles): string {
  const taken = new Set<string>();
  const calls = suggestions.map(({ builder, label, source, reference, options }) => {
    const name = claimName(plainWord(`${source.name}_${label}`).slice(0, 200), taken);
    const properties = [
      `name: ${JSON.stringify(name)}`,
      `source: tables.${handles.get(source)}`,
      ...reference ? [`reference: tables.${handles.get(reference)}`] : [],
      ...Object.entries(options).map(([key, value]) => `${key}: ${literal(value)}`),
    ];
    return `    ${builder}({\n${properties.map((line) => `      ${line},\n`).join("")}    }),\n`;
  });
  const imported = [...new Set(["flowgroup", ...suggestions.map(({ builder }) => builder)])].sort();
  return `// Suggested tests. Each passes on the sample data: keep those that state a rule of yours.
import {
${imported.map((name) => `  ${name},\n`).join("")}} from "@plumbline/plumbline";
import * as tables from "./_tables.ts";

export default flowgroup({
  pipeline: "inferred",
  flowgroup: "inferred",
  actions: [
${calls.join("")}  ],
});
`;
}

function literal(value: Suggestion["options"][string]): string {
  if (!Array.isArray(value)) return JSON.stringify(value);
  const items = value.map((item) => JSON.stringify(item));
  if (items.join(", ").length < 54) return `[${items.join(", ")}]`;
  return `[\n${items.map((item) => `        ${item},\n`).join("")}      ]`;
}
