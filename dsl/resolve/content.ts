// Sorts what a flowgroup holds into Plumbline's and Lakehouse Plumber's, and refuses what is
// neither. A flowgroup with no test is LHP's business: there, only a lost test is an error.
import { asKeyword } from "../model/fields.ts";
import { TEST_TYPES } from "../model/schema.ts";
import { nearMiss, quoted, suggestion, unknown } from "../source/diagnostic.ts";
import { childOf, isEmpty, isMapping, type Located, type Problems } from "../source/located.ts";
import { type Draft, FLOWGROUP_KEYS, LHP_ACTIONS, type Maker } from "./drafts.ts";
import { holdsLostTest } from "./lost_tests.ts";
import { isFieldOfKind, reportMissing } from "./validate.ts";

export interface Content {
  readonly tests: readonly Located[];
  readonly tables: readonly Located[];
  readonly lhpActions: readonly Located[];
  readonly isLhpsAlone: boolean;
}

/** The keys whose items are looked at one by one. */
const LISTS = ["actions", "tables", "flowgroups"];

/** `resolve` gives a value with those of its tokens that are known. */
export function contentOf(
  { fields, makers, template }: Draft,
  problems: Problems,
  resolve: (at: Located) => Located = (at) => at,
): Content {
  const tables = [...problems.itemsOf(fields.get("tables")), ...template?.tables ?? []];
  const actions = [...problems.itemsOf(fields.get("actions")), ...template?.actions ?? []];
  const typeOf = (action: Located): unknown => asKeyword(resolve(action.at("type")).value);
  const { tests = [], lhp = [], unsure = [] } = Object.groupBy(actions, (action) => {
    const type = childOf(action.value, "type") === "test" ? "test" : typeOf(action);
    if (type === "test") return "tests";
    return LHP_ACTIONS.includes(type) && isEmpty(childOf(action.value, "test_type"))
      ? "lhp"
      : "unsure";
  });
  const isLhpsAlone = lhp.length > 0 && tests.length + tables.length === 0 &&
    !unsure.some((action) => mayBeTest(action, typeOf(action)));
  const lhpActions = isLhpsAlone ? [...lhp, ...unsure] : lhp;

  for (const each of [...tables, ...tests]) reportSlips(each, problems, isSqlOfTest);
  if (!isLhpsAlone) unsure.forEach((action) => reportType(action, typeOf(action), problems));
  for (const action of lhpActions) reportNestedTests(action, problems);
  const holds = isLhpsAlone ? "lhp" : actions.length + tables.length > 0 ? "tests" : "nothing";
  for (const maker of makers) checkKeys(maker, holds, problems);
  return { tests, tables, lhpActions, isLhpsAlone };
}

function mayBeTest(action: Located, type: unknown): boolean {
  if (!isMapping(action.value)) return holdsLostTest(action);
  return isEmpty(type) || /test|check|assert|expect/.test(String(type)) ||
    nearMiss(String(type), ["test", ...TEST_TYPES]) !== undefined ||
    nearMiss("test_type", Object.keys(action.value)) !== undefined;
}

function reportType(action: Located, type: unknown, problems: Problems): void {
  const fix = 'A test has "type: test".';
  if (!isMapping(action.value)) {
    problems.error(action, 'An action must be a mapping with "name" and "type".');
  } else if (isEmpty(type)) reportMissing(action, "type", problems, fix);
  else if (LHP_ACTIONS.includes(type)) {
    problems.error(action.at("type"), `This action has a "test_type", but would never run. ${fix}`);
  } else {
    const hint = suggestion(String(type), ["test", ...LHP_ACTIONS.map(String)], fix);
    problems.error(action.at("type"), `Unknown action type ${quoted(type)}. ${hint}`);
  }
}

function reportNestedTests(action: Located, problems: Problems): void {
  for (const [key, value] of Object.entries(isMapping(action.value) ? action.value : {})) {
    if (typeof value !== "object" || !holdsLostTest(action.at(key))) continue;
    problems.error(
      action.at(key).key(),
      `A test inside another action would never run. Move it to the flowgroup's "actions".`,
    );
  }
}

function checkKeys(
  { at, knownKeys }: Maker,
  holds: "tests" | "lhp" | "nothing",
  problems: Problems,
): void {
  for (const [key, field] of at.entries()) {
    if (knownKeys.includes(key)) {
      if (holds === "tests" && !LISTS.includes(key)) reportSlips(field, problems);
      continue;
    }
    const meant = nearMiss(key, knownKeys);
    const isLost = holdsLostTest(field);
    const isFault = holds === "tests"
      ? meant || !field.hasAnchor()
      : holds === "nothing" && nearMiss(key, [...LISTS, "use_template", "tests"]);
    if (!isLost && !isFault) continue;
    const cause = knownKeys.includes("flowgroups") && FLOWGROUP_KEYS.includes(key)
      ? `"${key}" is not inherited by the entries of "flowgroups". Move it into them.`
      : isLost && !meant
      ? `Unknown key ${
        quoted(key)
      }, whose tests would never run. List them under "actions" or "tables".`
      : unknown("key", key, knownKeys);
    problems.error(field.key(), cause);
  }
}

/** Outside a test nothing says which values are SQL, so all but descriptions are taken for it. */
function isNotProse({ path }: Located): boolean {
  return !/description|comment/i.test(String(path.at(-1)));
}

function isSqlOfTest({ path }: Located): boolean {
  if (path.includes("given")) return false;
  return path.at(-2) === "checks" || isFieldOfKind(path.at(-1), ({ holds }) => holds === "sql");
}

/** Refuses each place within `value` where YAML reads something else than was meant. */
export function reportSlips(value: Located, problems: Problems, isSql = isNotProse): void {
  for (const { message, path, part, isInSqlOnly } of value.origin.slips?.(value.path) ?? []) {
    const at = value.at(...path);
    if (isInSqlOnly && !isSql(at)) continue;
    // A stray comma spoils the whole mapping.
    const spoilt = part === "key" ? value.at(...path.slice(0, -1)) : at;
    problems.explain(spoilt, message, at.pointingAt(part));
  }
}
