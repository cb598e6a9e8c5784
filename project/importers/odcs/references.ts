// What names another part of a contract: relationships, and service levels.
import { basename } from "node:path";
import type { Located } from "../../../dsl/source/located.ts";
import { fullName, skip } from "../findings.ts";
import { ago, Rows } from "../rows.ts";
import { type Contract, type Property, type SchemaObject, textAt } from "./contract.ts";
import type { Clause } from "./properties.ts";

export interface Target {
  readonly object: SchemaObject;
  readonly property: Property;
}

const SECONDS = {
  year: 365 * 86400,
  month: 30 * 86400,
  week: 7 * 86400,
  day: 86400,
  hour: 3600,
  minute: 60,
  second: 1,
};
const UNITS: Readonly<Record<string, keyof typeof SECONDS>> = {
  y: "year",
  yr: "year",
  mo: "month",
  w: "week",
  d: "day",
  h: "hour",
  hr: "hour",
  min: "minute",
  s: "second",
  sec: "second",
};
const ISO_DURATION =
  /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/i;

/** Finds `table.column` by names, or `schema/…/properties/…` by ids, perhaps after `file#`. */
export function targetOf(
  reference: string,
  own: Contract,
  all: readonly Contract[],
): Target | undefined {
  const [path, file] = reference.split("#").reverse();
  const contracts = file
    ? all.filter(({ at }) => basename(at.origin.file) === basename(file))
    : [own, ...all];
  const idPath = ({ at, parent }: Property): string =>
    `${parent ? idPath(parent) : ""}/properties/${textAt(at, "id") ?? textAt(at, "name")}`;
  for (const object of contracts.flatMap(({ objects }) => objects)) {
    const { label, name } = object.table;
    const property = object.properties.find((each) =>
      [
        `${label}.${each.label}`,
        `${name}.${each.column}`,
        `schema/${textAt(object.at, "id") ?? label}${idPath(each)}`,
      ].includes(path.replace(/^\//, ""))
    );
    if (property) return { object, property };
  }
}

/** `property` is the key, where the relationship stands on one. */
export function relationshipClause(
  at: Located,
  object: SchemaObject,
  property: Property | undefined,
  find: (reference: string) => Target | undefined,
): Clause {
  const targets = (key: string, prefix = ""): Target[] =>
    [at.at(key).value ?? skip(`It has no "${key}".`)].flat().map((reference) => {
      const target = find(`${prefix}${reference}`) ?? find(String(reference)) ??
        skip(`${reference} is in none of the imported contracts.`);
      return target.property.isInArray ? skip(`${reference} is inside an array.`) : target;
    });
  return {
    at,
    word: "references",
    entries: () => {
      const type = textAt(at, "type") ?? "foreignKey";
      if (type !== "foreignKey") skip(`A relationship of type ${type} has no equivalent.`);
      const from = property ? [{ object, property }] : targets("from", `${object.table.label}.`);
      const to = targets("to");
      if (
        from.some((each) => each.object !== object) ||
        to.some((each) => each.object !== to[0].object)
      ) {
        skip("Its key spans several tables.");
      }
      return {
        test_type: "referential_integrity",
        source_columns: from.map(({ property }) => property.column),
        reference: fullName((to[0] ?? skip('Its "to" is empty.')).object.table),
        reference_columns: to.map(({ property }) => property.column),
      };
    },
  };
}

export function serviceLevelClause(at: Located, element: string, target?: Target): Clause {
  const word = textAt(at, "property")?.toLowerCase() ?? "service_level";
  return {
    at,
    word,
    entries: () => {
      if (!isAge(word)) skip(`The data alone does not show its ${word}.`);
      const { object, property } = target ??
        skip(element ? `${element} is not a column of the contract.` : "It names no element.");
      const edge = word === "retention" ? "min" : "max";
      return new Rows(fullName(object.table)).notBefore(
        `${edge}(${property.column})`,
        cutoffOf(at, word),
      );
    },
  };
}

export function isAge(property: string | undefined): boolean {
  return /^(latency|ly|freshness|retention)$/i.test(property ?? "");
}

/** As in datacontract-cli, a year is 365 days, and "m" is a month only for retention. */
function cutoffOf(at: Located, word: string): string {
  const value = textAt(at, "value") ?? "";
  const written = textAt(at, "unit")?.toLowerCase().replace(/(?<=..)s$/, "") ?? "d";
  const unit = written === "m"
    ? (word === "retention" ? "month" : "minute")
    : UNITS[written] ?? written;
  const [, ...counts] = value.match(ISO_DURATION) ?? [];
  const seconds = counts.length > 0
    ? Object.values(SECONDS).reduce((sum, length, i) => sum + length * Number(counts[i] ?? 0), 0)
    : Number(value || NaN) * SECONDS[unit];
  if (!(seconds > 0)) skip(`Its value, ${value} ${written}, is not a length of time.`);
  const whole =
    (["day", "hour", "minute"] as const).find((each) => seconds % SECONDS[each] === 0) ?? "second";
  return ago(seconds / SECONDS[whole], whole);
}
