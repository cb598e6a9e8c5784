// Prints a flowgroup as a person would type it: a line for each column, and comments.
import { isMapping } from "../../dsl/source/located.ts";
import { writeYaml } from "../../dsl/source/yaml.ts";
import type { Declaration } from "./declaration.ts";
import type { Entry, Finding } from "./findings.ts";

const WIDTH = 100;
const PLAIN = /^(?!(?:null|true|false|yes|no|on|off)$)[a-z_][\w.]*$/i;

/** The lines below `pipeline` and `flowgroup`. */
export function tableLines(name: string, table: Declaration): string[] {
  const section = (key: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [`${key}:`, ...indented(lines)];
  const columns = [...table.columns.values()].map(({ name, rules }) =>
    `${inline(name)}: ${inline(Object.keys(rules).join() === "type" ? rules.type : rules)}`
  );
  const tests = table.tests.flatMap(testLines);
  return [
    "tables:",
    `  - name: ${name.startsWith("$") && /^[\w.${}]+$/.test(name) ? name : inline(name)}`,
    ...indented(indented([
      ...table.on_violation ? [`on_violation: ${table.on_violation}`] : [],
      ...table.key ? [`key: ${inline(table.key)}`] : [],
      ...section("columns", columns),
      ...section("checks", table.checks.size > 0 ? block(Object.fromEntries(table.checks)) : []),
      ...table.tests.every((test) => "status" in test) ? tests : section("tests", tests),
    ])),
  ];
}

/** For tests of no single table. */
export function actionLines({ tests }: Declaration): string[] {
  const actions = tests.map((test) =>
    "status" in test ? test : Object.assign({ name: test.name, type: "test" }, test)
  );
  return ["actions:", ...indented(actions.flatMap(testLines))];
}

export function comment({ status, name, place, reason }: Finding): string {
  const heading = { imported: "Note on", skipped: "Skipped", disabled: "Disabled" }[status];
  return `# ${heading} ${name} (${place}): ${reason}`.replace(/[\p{C}\s]+/gu, " ");
}

function testLines(test: Entry | Finding): string[] {
  if ("status" in test) return [comment(test as Finding)];
  const line = `- ${inline(test)}`;
  if (line.length + 6 <= WIDTH && !line.includes("\\n")) return [line];
  const lines = Object.entries(test).flatMap(([key, value]) =>
    (typeof value === "string" && !isBound(key, value)) || key === "expectations"
      ? block({ [key]: value })
      : pair(key, value)
  );
  return [`- ${lines[0]}`, ...indented(lines.slice(1))];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

function block(value: unknown): string[] {
  return writeYaml([value]).slice(0, -1).split("\n");
}

/** A bound keeps its digits without quotes. */
function isBound(key: string, value: unknown): boolean {
  return /^(min|max)(_value)?$/.test(key) && /^-?[\d.]+$/.test(String(value));
}

function pair(key: string, value: unknown): string {
  return `${inline(key)}: ${isBound(key, value) ? value : inline(value)}`;
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isMapping(value)) {
    const pairs = Object.entries(value).map(([key, each]) => pair(key, each));
    return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
  }
  if (typeof value !== "string" || PLAIN.test(value)) return String(value);
  if (/^[^'\p{C}\u2028\u2029]*$/u.test(value) && /["\\]/.test(value)) return `'${value}'`;
  // YAML allows fewer characters to stand unescaped than JSON does.
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
