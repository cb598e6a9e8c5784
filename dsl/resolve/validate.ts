// Holds one test action to the schema, and words what is wrong with it.
import { nearMiss, quoted, suggestion, unknown } from "../source/diagnostic.ts";
import { asAction, asKeyword, type z } from "../model/fields.ts";
import {
  childOf,
  isEmpty,
  type Located,
  type Path,
  type Problems,
  withoutEmpty,
} from "../source/located.ts";
import type { DataTest, Expectation } from "../model/model.gen.ts";
import { fieldsOf } from "../model/kinds.ts";
import { parseTest } from "../model/parse_test.ts";
import { TEST_TYPES } from "../model/schema.ts";
import { hasSubquery } from "../sql/text.ts";

type TestType = DataTest["test_type"];

export function keysOf(type: TestType): string[] {
  return [...fieldsOf(type).keys()];
}

export function testTypeOf(action: Located, problems: Problems): TestType | undefined {
  const type = asKeyword(childOf(action.value, "test_type")) as TestType;
  if (TEST_TYPES.includes(type)) return type;
  const written = action.at("test_type");
  if (isEmpty(written.value)) {
    reportMissing(action, "test_type", problems, `Use one of ${TEST_TYPES.join(", ")}.`);
  } else problems.error(written, unknown("test_type", written.value, TEST_TYPES));
}

/** Reports a required key as missing or, where it is there under a near name, as misspelt. */
export function reportMissing(mapping: Located, key: string, problems: Problems, hint = ""): void {
  const misspelt = nearMiss(key, [...mapping.fields().keys()].filter((other) => other !== "type"));
  if (misspelt === undefined) problems.error(mapping, `"${key}" is missing or empty. ${hint}`);
  else {problems.error(
      mapping.at(misspelt).key(),
      `Unknown key ${quoted(misspelt)}. Did you mean "${key}"?`,
    );}
}

/** The model of a test whose tokens are resolved. Fields in `reported` get no second message. */
export function validateTest(
  action: Located,
  problems: Problems,
  reported: readonly string[],
): DataTest | undefined {
  const test_type = testTypeOf(action, problems);
  if (!test_type) return undefined;
  const fields = withoutEmpty(action.value as Record<string, unknown>);
  const input = fields.type === "test" && fields.test_type === test_type
    ? fields
    : { ...fields, type: "test", test_type };
  const { test, issues } = parseTest(test_type, input);
  warnOfActions(action, problems);
  if (test && "expectations" in test) warnOfSubqueries(test.expectations, action, problems);
  if (test) return test;
  const kinds = fieldsOf(test_type);
  const keysAt = ([key]: Path): string[] => [...(kinds.get(String(key))?.entry ?? kinds).keys()];
  const unreported = issues.filter(({ path }) => !reported.includes(path.join(".")));
  reportIssues(unreported, action, keysAt, problems);
}

/** Words a schema's issues with `root`. `keysAt` gives the keys of the mapping at a path. */
export function reportIssues(
  issues: readonly z.core.$ZodIssue[],
  root: Located,
  keysAt: (path: Path) => string[],
  problems: Problems,
): void {
  for (const issue of issues) {
    const at = root.at(...issue.path);
    const key = issue.path.findLast((step) => typeof step === "string");
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys) reportUnknownKey(at, key, keysAt(issue.path), problems);
    } else if (key !== undefined && key === issue.path.at(-1) && isEmpty(at.value)) {
      const path = issue.path.slice(0, -1);
      const strays = [...root.at(...path).fields().keys()].filter((other) =>
        !keysAt(path).includes(other)
      );
      const isMisspelt = strays.some((stray) => nearMiss(stray, keysAt(path)) === key);
      if (!isMisspelt) problems.error(root.at(...path), `"${key}" is missing or empty.`);
    } else {
      problems.error(at, key === undefined ? `${issue.message}.` : `"${key}" ${issue.message}.`);
    }
  }
}

export function reportUnknownKey(
  mapping: Located,
  key: string,
  known: string[],
  problems: Problems,
): void {
  const owners = known.includes("test_type")
    ? TEST_TYPES.filter((type) => keysOf(type).includes(key))
    : [];
  const type = mapping.at("test_type").value;
  problems.error(
    mapping.at(key).key(),
    owners.length === 0
      ? unknown("key", key, known)
      : `"${key}" belongs to ${owners.join(", ")}, not to ${type}. ${suggestion(key, known)}`,
  );
}

/** Local runs accept one, so without this the first sign would be a failed deployment. */
function warnOfSubqueries(
  expectations: readonly Expectation[] = [],
  action: Located,
  problems: Problems,
): void {
  expectations.forEach(({ expression }, index) => {
    if (!hasSubquery(expression)) return;
    const at = action.at("expectations", index, "expression");
    problems.warn(
      at,
      'Lakeflow refuses a subquery in an expectation. Move it into the "sql" of a custom_sql test.',
    );
  });
}

function warnOfActions(action: Located, problems: Problems): void {
  const list = childOf(action.value, "expectations");
  const listed = Array.isArray(list) ? list.map((_, i) => action.at("expectations", i)) : [];
  for (const owner of [action, ...listed]) {
    const value = childOf(owner.value, "on_violation");
    if (isEmpty(value) || asAction(value)) continue;
    const hint = suggestion(String(value), ["warn", "drop"], "Use fail, warn or drop.");
    problems.warn(
      owner.at("on_violation"),
      `Unknown on_violation ${quoted(value)} is taken as "fail". ${hint}`,
    );
  }
}
