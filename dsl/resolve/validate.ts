// Holds one test action to the schema, and words what is wrong with it.
import { nearMiss, quoted, suggestion, unknown } from "../source/diagnostic.ts";
import { asAction, asKeyword, type z } from "../model/fields.ts";
import {
  childOf,
  isEmpty,
  isMapping,
  type Located,
  type Path,
  type Problems,
  withoutEmpty,
} from "../source/located.ts";
import type { DataTest } from "../model/model.gen.ts";
import { type FieldKind, type FieldKinds, fieldsOf } from "../model/kinds.ts";
import { parseTest } from "../model/parse_test.ts";
import { TEST_TYPES } from "../model/schema.ts";
import { sqlFault } from "../sql/faults.ts";

type TestType = DataTest["test_type"];

function keysOf(type: TestType): string[] {
  return [...fieldsOf(type).keys()];
}

/** Whether a field of this name is of the `wanted` kind, in some test type or in its entries. */
export function isFieldOfKind(key: unknown, wanted: (kind: FieldKind) => unknown): boolean {
  const has = (kinds: FieldKinds): boolean =>
    [...kinds].some(([name, kind]) =>
      name === key && wanted(kind) || kind.entry && has(kind.entry)
    );
  return TEST_TYPES.map(fieldsOf).some(has);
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
  if (misspelt === undefined) reportEmpty(mapping, key, problems, hint);
  else problems.error(mapping.at(misspelt).key(), unknown("key", misspelt, [key]));
}

/** Points at the key where it stands without a value, and otherwise at the mapping. */
export function reportEmpty(mapping: Located, key: string, problems: Problems, hint = ""): void {
  const field = mapping.at(key);
  const at = field.value === undefined ? mapping : field.key();
  problems.error(at, `"${key}" is missing or empty. ${hint}`);
}

/** The model of a test whose tokens are resolved. */
export function validateTest(action: Located, problems: Problems): DataTest | undefined {
  const test_type = testTypeOf(action, problems);
  if (!test_type) return undefined;
  const fields = withoutEmpty(action.value as Record<string, unknown>);
  const input = fields.type === "test" && fields.test_type === test_type
    ? fields
    : { ...fields, type: "test", test_type };
  const { test, issues } = parseTest(test_type, input);
  const kinds = fieldsOf(test_type);
  checkMapping(action, kinds, problems);
  if (test) return test;
  const keysAt = ([key]: Path): string[] => [...(kinds.get(String(key))?.entry ?? kinds).keys()];
  reportIssues(issues, action, keysAt, problems);
}

/** What the schema never sees: keys without a value, and the `on_violation` that it made `fail`. */
function checkMapping(owner: Located, kinds: FieldKinds, problems: Problems): void {
  if (!isMapping(owner.value)) return;
  for (const key in owner.value) {
    const [value, kind] = [owner.value[key], kinds.get(key)];
    if (isEmpty(value)) {
      if (!kind) reportUnknownKey(owner, key, [...kinds.keys()], problems);
    } else if (kind?.entry && Array.isArray(value)) {
      value.forEach((_, index) => checkMapping(owner.at(key, index), kind.entry!, problems));
    } else if (kind && key === "on_violation" && !asAction(value)) {
      const hint = suggestion(String(value), ["warn", "drop"], "Use fail, warn or drop.");
      problems.warn(
        owner.at(key),
        `Unknown on_violation ${quoted(value)} is taken as "fail". ${hint}`,
      );
    }
  }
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
      if (!isMisspelt) reportEmpty(root.at(...path), key, problems);
    } else {
      problems.error(
        pointingAtFault(at, issue.message),
        key === undefined ? `${issue.message}.` : `"${key}" ${issue.message}.`,
      );
    }
  }
}

/** A schema's issue has no place within a value, so a fault in SQL is found once more. */
function pointingAtFault(at: Located, message: string): Located {
  const sql = at.value;
  if (typeof sql !== "string") return at;
  const fault = [sqlFault(sql, "condition"), sqlFault(sql, "query")]
    .find((each) => each?.message === message);
  return fault ? at.pointingInto(sql, fault.offset) : at;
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
