// Imports contracts in the Open Data Contract Standard.
import { basename } from "node:path";
import { formatPlace } from "../../../dsl/source/diagnostic.ts";
import { Problems } from "../../../dsl/source/located.ts";
import { nameOf } from "../../../dsl/tables/names.ts";
import { type Finding, findingOf, fullName, type Import, skip, type Table } from "../findings.ts";
import { Rows } from "../rows.ts";
import {
  type Contract,
  isOn,
  type Property,
  readContracts,
  type SchemaObject,
  textAt,
} from "./contract.ts";
import { type Clause, propertyClauses } from "./properties.ts";
import { qualityClause } from "./quality.ts";
import {
  isAge,
  relationshipClause,
  serviceLevelClause,
  type Target,
  targetOf,
} from "./references.ts";

const IN_ARRAY = "Rules on the elements of an array have no equivalent.";

export function importOdcs(files: readonly string[]): Import {
  const problems = new Problems();
  const contracts = [...new Set(files)]
    .flatMap((file) => problems.attempt(() => readContracts(file, problems)) ?? []);
  const findings = contracts.flatMap((contract) => {
    const find = (reference: string): Target | undefined =>
      targetOf(reference, contract, contracts);
    return [
      ...contract.objects.flatMap((object) => objectFindings(object, contract, find, problems)),
      ...serviceLevels(contract, find, problems),
    ];
  });
  problems.settle();
  return {
    name: files.length === 1 ? basename(files[0]).split(".")[0] : "contract",
    findings,
    schemas: contracts.flatMap(({ home, objects }) => [home, ...objects.map(({ table }) => table)]),
    notes: [],
  };
}

function objectFindings(
  object: SchemaObject,
  contract: Contract,
  find: (reference: string) => Target | undefined,
  problems: Problems,
): Finding[] {
  const rows = new Rows(fullName(object.table));
  const clausesOf = (property?: Property): Clause[] => {
    const { at } = property ?? object;
    return [
      ...property ? propertyClauses(property, rows, contract) : keyClause(object, rows),
      ...problems.itemsOf(at.at("relationships"))
        .map((each) => relationshipClause(each, object, property, find)),
      ...problems.itemsOf(at.at("quality")).map((each) =>
        qualityClause(each, object, property, contract.dialect)
      ),
    ];
  };
  return [...object.properties, undefined].flatMap((property) =>
    clausesOf(property).map((clause) => findingFor(clause, object.table, property))
  );
}

function keyClause({ properties }: SchemaObject, rows: Rows): Clause[] {
  const position = ({ at }: Property): number => Number(textAt(at, "primaryKeyPosition") ?? 0);
  const parts = properties.filter(({ at }) => isOn(at, "primaryKey"))
    .sort((a, b) => position(a) - position(b));
  if (parts.length === 0) return [];
  const key = parts.map(({ column }) => column);
  return [{
    at: parts[0].at.at("primaryKey"),
    word: "key",
    key,
    entries: () =>
      parts.some(({ isInArray }) => isInArray)
        ? skip(IN_ARRAY)
        : [rows.unique(key, "left out"), rows.test("completeness", { required_columns: key })],
  }];
}

/** A service level that is no age and names no column, such as support hours, is not a test. */
function serviceLevels(
  { at: contract }: Contract,
  find: (reference: string) => Target | undefined,
  problems: Problems,
): Finding[] {
  return problems.itemsOf(contract.at("slaProperties"))
    .filter((at) => isAge(textAt(at, "property")) || textAt(at, "element"))
    .flatMap((at) => {
      const elements = textAt(at, "element") ?? textAt(contract, "slaDefaultElement") ?? "";
      return elements.split(",").map((element) => {
        const target = find(element.trim());
        const clause = serviceLevelClause(at, element.trim(), target);
        return findingFor(clause, target?.object.table, target?.property);
      });
    });
}

function findingFor(clause: Clause, table?: Table, property?: Property): Finding {
  const name = [table?.label, property?.label, clause.word].flatMap((word) =>
    word ? nameOf(word) : []
  ).join("_");
  return findingOf({ name, place: formatPlace(clause.at.places()[0]), table }, () => {
    if (property?.isInArray) skip(IN_ARRAY);
    const entries = [clause.entries()].flat().map((entry) => ({ name, ...entry }));
    return { entries, key: clause.key, reason: clause.reason };
  });
}
