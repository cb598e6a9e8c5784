import type { DataTest } from "./model.gen.ts";
import { namesIn } from "../sql/text.ts";

/** The tables that a test names in its fields. */
export function tablesOf(test: DataTest): string[] {
  const others = [
    "reference" in test && test.reference,
    "lookup_table" in test && test.lookup_table,
  ];
  return [test.source, ...others].flat().filter((table) => typeof table === "string");
}

/** The SQL that the user wrote for a test. */
export function userSqlOf(test: DataTest): string[] {
  const expressions = "expectations" in test
    ? test.expectations?.map(({ expression }) => expression)
    : [];
  return ["sql" in test && test.sql, "filter" in test && test.filter, ...expressions ?? []]
    .filter((sql) => typeof sql === "string");
}

/** Every name under which a test may read a table. From SQL, other names come along. */
export function possibleTablesOf(test: DataTest): string[] {
  return [...new Set([...tablesOf(test), ...userSqlOf(test).flatMap(namesIn)])];
}
