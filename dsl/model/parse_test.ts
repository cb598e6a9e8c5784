// From a test's fields to its model, or to all that is wrong with them.
import { isEmpty, isMapping, type Path } from "../source/located.ts";
import { defaultTarget, nameKey } from "../sql/names.ts";
import { z } from "./field.ts";
import type { DataTest } from "./model.gen.ts";
import { tablesOf } from "./reads.ts";
import { levelsAscend, type Rule } from "./rules.ts";
import { type ParsedTest, testSchemas, type TestTypeName, testTypes } from "./schema.ts";

type Fields = Record<string, unknown>;
type Issue = z.core.$ZodIssue;

/** Compiling a schema costs about as much as this many parses. */
const PARSES_BEFORE_COMPILING = 100;
const parses = new Map<TestTypeName, number>();
const compiled = new Map<TestTypeName, z.ZodMiniObject>();

export function parseTest(
  type: TestTypeName,
  written: Fields,
): { test?: DataTest; issues: Issue[] } {
  const fields = withInheritedActions(written);
  const { data, error } = parseFields(type, fields);
  const issues = [...error?.issues ?? []];
  const refuse = (path: Path, message: string): void => {
    issues.push({ code: "custom", path: [...path], message });
  };
  const faulty = issues.map(({ path }) => path[0]);
  const parsed = data ?? eachField(type, fields);
  for (const rule of [levelsAscend, ...testTypes[type].rules ?? []] as Rule<Fields>[]) {
    if (!rule.fields.some((key) => faulty.includes(key))) rule.check(parsed, refuse);
  }
  const test: DataTest | undefined = data as ParsedTest | undefined;
  // Inside a pipeline the test's table would stand in for the one that it is meant to read.
  if (test?.target && tablesOf(test).some((table) => nameKey(table) === nameKey(test.target))) {
    refuse(
      ["target"],
      "names a new table for the violations, so it cannot be one that the test reads",
    );
  }
  return test && issues.length === 0 ? { test: completed(test), issues } : { issues };
}

export function defaultDescription({ test_type }: DataTest): string {
  return `Test: ${test_type}`;
}

function parseFields(type: TestTypeName, fields: Fields): z.core.util.SafeParseResult<Fields> {
  const count = (parses.get(type) ?? 0) + 1;
  parses.set(type, count);
  if (count === PARSES_BEFORE_COMPILING) compiled.set(type, z.compile(testSchemas[type]));
  const result = compiled.get(type)?.safeParse(fields);
  return result?.success ? result : testSchemas[type].safeParse(fields, { jitless: true });
}

/** Each field parsed where it is valid, and otherwise as written. */
function eachField(type: TestTypeName, fields: Fields): Fields {
  const entries = Object.entries(testSchemas[type].shape)
    .map(([key, field]) => [key, z.safeParse(field, fields[key]).data ?? fields[key]]);
  return Object.fromEntries(entries);
}

function withInheritedActions(fields: Fields): Fields {
  const { expectations, on_violation } = fields;
  if (on_violation === undefined || !Array.isArray(expectations)) return fields;
  return {
    ...fields,
    expectations: expectations.map((each) =>
      isMapping(each) && isEmpty(each.on_violation) ? { ...each, on_violation } : each
    ),
  };
}

/** Fills in the defaults that depend on other fields. */
function completed(test: DataTest): DataTest {
  test.target ||= defaultTarget(test.name);
  test.description ||= defaultDescription(test);
  // The expectations now carry their actions, so equal tests get equal models.
  if ("expectations" in test) test.on_violation = "fail";
  return test;
}
