// Random tests of every type, over the tables of tables.ts.
import { parseYaml } from "../../../mod.ts";
import { group } from "../../support/project.ts";
import type { Random } from "../../support/random.ts";
import { fill, FORMS } from "./expressions.ts";

const NUMBERS = ["tiny", "qty", "big", "price", "total", "fine", "ratio", "score", "digits"];
const MOMENTS = ["day", "moment", "clock", "written"];
const NUMBER_BOUNDS = ["-2.5", "0", "0.1", "1.005", "10", "9007199254740992", "1e300"];
const MOMENT_BOUNDS = ["2024-02-29", "2024-03-01", "2024-03-01 10:30:00", "current_date()"];

export function randomTests(random: Random, rounds: number) {
  const pick = <Item>(items: readonly Item[]) => random.pick(items);
  const sometimes = <Value>(value: Value) => random.next() < 1 / 4 ? value : undefined;
  const table = () => `main.sample.${pick(["wild", "wild", "wild", "tame", "tame", "blank"])}`;
  const reference = "main.sample.other";
  const column = () => fill("«column»", random);
  const condition = () => fill(pick(FORMS.bool), random, 0);
  const whole = () => ({ source: table(), filter: sometimes(condition()) });
  const grouped = () => ({ ...whole(), group_by: sometimes([column()]) });
  const rows = () => ({ ...whole(), max_violations: sometimes(pick([3, "12.5%"])) });
  const nullable = () => ({ ...rows(), allow_nulls: random.next() < 1 / 2 });
  const family = () => pick([NUMBERS, NUMBERS, MOMENTS, ["name", "digits", "qty"]]);
  const pair = (first: string, second: string, kin = family(), one = pick(kin)) => ({
    [first]: one,
    [second]: pick(kin.filter((name) => name !== one)),
  });
  const bounds = (choices: string[]) => {
    const [low, high] = [0, 1].map(() => pick([...choices.keys()])).sort();
    return {
      min_value: choices[low],
      max_value: random.next() < 1 / 3 ? undefined : choices[high],
    };
  };
  const measure = (columns: string[]) => `${pick(["min", "max"])}(${pick(columns)})`;

  const round = () => [
    ["row_count", { source: ["wild", "tame"], tolerance: pick([0, 5, 16]) }],
    ["not_empty", whole()],
    ["uniqueness", { ...nullable(), columns: pick([[column()], ["flag", "score"]]) }],
    ["completeness", { ...rows(), required_columns: [column(), "home.zip"] }],
    ["schema_match", { source: table(), reference: pick([reference, "main.sample.absent"]) }],
    ["has_columns", { source: table(), columns: { [column()]: "int", items: "array<int>" } }],
    ["referential_integrity", {
      ...nullable(),
      reference,
      ...pair("source_columns", "reference_columns"),
    }],
    ["all_lookups_found", {
      ...nullable(),
      lookup_table: reference,
      ...pair("lookup_columns", "lookup_result_columns"),
    }],
    ["range", { ...nullable(), column: pick(NUMBERS), ...bounds(NUMBER_BOUNDS) }],
    ["range", { ...nullable(), column: pick(NUMBERS), ...bounds(NUMBER_BOUNDS) }],
    ["range", { ...nullable(), column: pick(MOMENTS), ...bounds(MOMENT_BOUNDS) }],
    ["accepted_values", {
      ...nullable(),
      column: column(),
      values: [1, 0.1, 2.5, "10", "a", true],
    }],
    ["matches", { ...nullable(), column: column(), pattern: pick(["^[0-9.]+$", "^a", "c$|E"]) }],
    ["freshness", { ...grouped(), column: pick(MOMENTS), max_age: pick(["2 hours", "9999 days"]) }],
    ["aggregate", { ...grouped(), aggregate: measure(NUMBERS), ...bounds(NUMBER_BOUNDS) }],
    ["reconciles", {
      ...grouped(),
      reference,
      aggregate: measure(family()),
      tolerance: pick([0, 1.5, "10%"]),
    }],
    ["same_rows", { ...whole(), reference, columns: [column()] }],
    ["no_overlap", { ...grouped(), ...pair("start_column", "end_column") }],
    ["custom_expectations", {
      ...rows(),
      expectations: ["first", "second"].map((name) => ({ name, expression: condition() })),
    }],
    ["custom_sql", { sql: `SELECT * FROM ${table()} WHERE ${condition()}` }],
  ];

  // Tokens and double quotes mean something else in a test.
  const actions = Array.from({ length: rounds }, round).flat()
    .filter(([, fields]) => !/\{x|\\"/.test(JSON.stringify(fields)))
    .map(([test_type, fields], i) => ({ name: `case_${i}`, type: "test", test_type, ...fields }));
  return parseYaml(JSON.stringify(group(actions)))[0].actions;
}
