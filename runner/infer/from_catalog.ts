// Declared tables from what Unity Catalog knows of a schema. No table's rows are read.
import { DefinitionError, quoted } from "../../dsl/source/diagnostic.ts";
import { backQuoted } from "../../dsl/sql/names.ts";
import { sqlString } from "../../dsl/sql/text.ts";
import type { Session } from "../session.ts";
import {
  canBeNamed,
  columnDeclaration,
  columnName,
  type Declaration,
  merged,
  tableName,
  typeRule,
  type Warn,
} from "./declarations.ts";

export type SchemaName = readonly [catalog: string, schema: string];

interface Constraint {
  readonly name: string;
  readonly type: string;
  readonly table: string;
  readonly columns: readonly string[];
  /** For a foreign key: the constraint that it refers to, and each column's place in that. */
  readonly parent?: { schema: SchemaName; name: string; places: readonly number[] };
}

export async function inferFromCatalog(
  schema: SchemaName,
  session: Session,
  warn: Warn,
): Promise<Declaration[]> {
  const rows = await catalogRows(
    session,
    schema,
    `SELECT table_name, column_name, full_data_type, is_nullable
    FROM ${viewOf(schema, "columns")} WHERE table_schema = ${sqlString(schema[1])}
    ORDER BY table_name, ordinal_position`,
  );
  // Pipelines keep the data of their views in hidden tables.
  const columns = rows.filter(([table]) => !table.startsWith("__")).filter(([table, column]) =>
    canBeNamed(table, "table", warn) && canBeNamed(column, "column", warn)
  ).map(([table, column, type, isNullable]) =>
    columnDeclaration(tableName([...schema, table]), column, {
      // Queries see text of a limited length as a string.
      ...typeRule(type.replace(/\b(var)?char\(\d+\)/gi, "string")),
      ...isNullable === "NO" && { required: true },
    })
  );
  if (columns.length === 0) {
    throw new DefinitionError(
      `${
        quoted(tableName(schema))
      } has no table that you may see. Check its name, and your rights.`,
    );
  }

  const known = new Map<string, Constraint[]>();
  async function constraintsOf(schema: SchemaName): Promise<Constraint[]> {
    const key = tableName(schema);
    return known.get(key) ?? known.set(key, await readConstraints(schema, session)).get(key)!;
  }
  const tables = new Set(columns.map(({ name }) => name));
  const rules: Declaration[] = [];
  for (const constraint of await constraintsOf(schema)) {
    const { name, table, parent } = constraint;
    if (!tables.has(table)) continue;
    const others = parent && await constraintsOf(parent.schema).catch(() => []);
    const rule = ruleOf(constraint, others?.find(({ name }) => name === parent?.name));
    if (rule) rules.push(rule);
    else warn(`The key ${name} of ${table} is left out: you may not see all that it names.`);
  }
  return merged([...columns, ...rules]);
}

function ruleOf(constraint: Constraint, target?: Constraint): Declaration | undefined {
  const { type, table: name, parent } = constraint;
  const columns = constraint.columns.map(columnName);
  const onColumn = columns.length === 1;
  if (type === "PRIMARY KEY") return { name, key: columns };
  if (type === "UNIQUE") {
    return onColumn
      ? { name, columns: { [columns[0]]: { unique: true } } }
      : { name, tests: [{ test_type: "uniqueness", columns, allow_nulls: true }] };
  }
  if (!parent || !target) return undefined;
  const reference_columns = parent.places.map((place) => columnName(target.columns[place - 1]));
  const references = `${target.table}.${reference_columns[0]}`;
  const test = { reference: target.table, source_columns: columns, reference_columns };
  return onColumn
    ? { name, columns: { [columns[0]]: { references } } }
    : { name, tests: [{ test_type: "referential_integrity", ...test }] };
}

async function readConstraints(schema: SchemaName, session: Session): Promise<Constraint[]> {
  const rows = await catalogRows(
    session,
    schema,
    `SELECT constraint_name, c.constraint_type, k.table_name, k.column_name,
      k.position_in_unique_constraint,
      r.unique_constraint_catalog, r.unique_constraint_schema, r.unique_constraint_name
    FROM ${viewOf(schema, "key_column_usage")} AS k
    JOIN ${viewOf(schema, "table_constraints")} AS c USING (constraint_schema, constraint_name)
    LEFT JOIN ${viewOf(schema, "referential_constraints")} AS r
      USING (constraint_schema, constraint_name)
    WHERE k.table_schema = ${sqlString(schema[1])}
    ORDER BY constraint_name, k.ordinal_position`,
  );
  return [...Map.groupBy(rows, ([name]) => name).values()].map((members) => {
    const [name, type, table, , , catalog, parentSchema, parentName] = members[0];
    const places = members.map((member) => Number(member[4]));
    return {
      name,
      type,
      table: tableName([...schema, table]),
      columns: members.map((member) => member[3]),
      parent: parentName
        ? { schema: [catalog, parentSchema], name: parentName, places }
        : undefined,
    };
  });
}

function viewOf([catalog]: SchemaName, view: string): string {
  return `${backQuoted(catalog)}.information_schema.${view}`;
}

/** NULL comes as empty text. */
async function catalogRows(session: Session, schema: SchemaName, sql: string): Promise<string[][]> {
  try {
    return (await session.query(sql)).rows.map((row) => row.map((value) => value ?? ""));
  } catch (error) {
    if (error instanceof DefinitionError) throw error;
    throw new DefinitionError(
      `Cannot read the information_schema of ${quoted(schema[0])}, which must be a catalog of ` +
        `Unity Catalog. ${(error as Error).message}`,
    );
  }
}
