// Reads the tables and columns of an ODCS contract.
import { DefinitionError, quoted } from "../../../dsl/source/diagnostic.ts";
import { isEmpty, isMapping, type Located, type Problems } from "../../../dsl/source/located.ts";
import { nameParts } from "../../../dsl/sql/names.ts";
import { readDocuments } from "../../files.ts";
import { Dialect } from "../dialect.ts";
import { DEFAULT_CATALOG, identifier, type Schema, type Table } from "../findings.ts";

export interface Contract {
  readonly at: Located;
  readonly home: Schema;
  readonly isVersion30: boolean;
  /** Whether its physical types may be Spark's, which they are not if only others serve it. */
  readonly isForSpark: boolean;
  readonly dialect: Dialect;
  readonly objects: readonly SchemaObject[];
}

export interface SchemaObject {
  readonly at: Located;
  readonly table: Table;
  /** Nested ones too. */
  readonly properties: readonly Property[];
}

export interface Property {
  readonly at: Located;
  readonly parent?: Property;
  /** The `name`, after those of its parents. */
  readonly label: string;
  /** As Spark SQL. */
  readonly column: string;
  /** Whether it is an element of an array, or a part of one. */
  readonly isInArray: boolean;
}

const FILE_SERVERS = ["local", "s3", "azure", "sftp", "custom"];

export function readContracts(file: string, problems: Problems): Contract[] {
  const documents = readDocuments(".", file, "values");
  if (documents.length === 0) throw new DefinitionError(`${file} is empty.`);
  return documents.flatMap((at) => {
    const { kind, apiVersion, dataContractSpecification } = isMapping(at.value)
      ? at.value
      : {} as Record<string, unknown>;
    if (dataContractSpecification) {
      problems.error(
        at,
        "This is the older Data Contract Specification. Convert it with: datacontract export odcs",
      );
    } else if (kind !== "DataContract") {
      problems.error(at, 'This is not an ODCS contract, which has "kind: DataContract".');
    } else if (!/^v?3\.[012](\.\d+)?$/.test(String(apiVersion))) {
      problems.error(
        at.at("apiVersion"),
        `ODCS 3.0 to 3.2 can be imported, not ${quoted(apiVersion)}.`,
      );
    } else return contractOf(at, problems);
    return [];
  });
}

/** The text at a key, unless it is empty. */
export function textAt(at: Located, ...path: string[]): string | undefined {
  const { value } = at.at(...path);
  return isEmpty(value) ? undefined : String(value);
}

export function isOn(at: Located, key: string): boolean {
  return /^(true|yes|on)$/i.test(textAt(at, key) ?? "");
}

function contractOf(at: Located, problems: Problems): Contract {
  const servers = problems.itemsOf(at.at("servers"));
  const databricks = servers.find((each) => textAt(each, "type") === "databricks");
  const server = databricks ?? servers[0] ?? at.at("servers");
  const setting = (...keys: string[]): string | undefined =>
    keys.map((key) => textAt(server, key)).find((text) => text && !text.includes("${"));
  const home = {
    catalog: setting("catalog", "database", "project") ?? DEFAULT_CATALOG,
    schema: setting("schema", "dataset") ?? "default",
  };
  const objects = problems.itemsOf(at.at("schema")).map((object) => {
    const [label, physical] = namesOf(object, problems);
    const [name = physical, schema = home.schema, catalog = home.catalog] = nameParts(physical)
      .map(({ text }) => text).reverse();
    const properties = propertiesOf(object, undefined, problems);
    return { at: object, table: { catalog, schema, name, label }, properties };
  });
  return {
    at,
    home,
    objects,
    dialect: new Dialect(textAt(server, "type")),
    isVersion30: /^v?3\.0/.test(textAt(at, "apiVersion")!),
    isForSpark: databricks !== undefined ||
      servers.every((each) => FILE_SERVERS.includes(textAt(each, "type") ?? "")),
  };
}

function namesOf(at: Located, problems: Problems): [logical: string, physical: string] {
  const [name, physical] = [textAt(at, "name"), textAt(at, "physicalName")];
  if (!name && !physical) problems.error(at, 'This entry needs a "name".');
  return [name ?? physical ?? "", physical ?? name ?? ""];
}

function propertiesOf(
  owner: Located,
  parent: Property | undefined,
  problems: Problems,
): Property[] {
  const own = problems.itemsOf(owner.at("properties")).map((at): Property => {
    const [name, physical] = namesOf(at, problems);
    return {
      at,
      parent,
      label: parent ? `${parent.label}.${name}` : name,
      column: (parent ? `${parent.column}.` : "") + identifier(physical),
      isInArray: parent?.isInArray ?? false,
    };
  });
  if (parent && isMapping(owner.at("items").value)) {
    own.push({ ...parent, at: owner.at("items"), label: `${parent.label}[]`, isInArray: true });
  }
  return own.flatMap((property) => [property, ...propertiesOf(property.at, property, problems)]);
}
