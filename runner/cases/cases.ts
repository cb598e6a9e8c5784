// Runs each case of a test on its own rows alone.
import type { TableShape } from "../../dsl/model/flowgroup.ts";
import type { Case, DataTest } from "../../dsl/model/model.gen.ts";
import { possibleTablesOf, tablesOf } from "../../dsl/model/reads.ts";
import { DefinitionError } from "../../dsl/source/diagnostic.ts";
import { nameKey } from "../../dsl/sql/names.ts";
import { atTime, instantOf } from "../clock.ts";
import { type Database, openDatabase } from "../duckdb/database.ts";
import type { DeclaredTest } from "../declared_tests.ts";
import { runTests, type TestResult } from "../results.ts";
import { type Definitions, usesIn } from "../samples/column_uses.ts";
import { declaredColumns } from "../samples/declared_columns.ts";
import { queryOf } from "../samples/reading.ts";
import {
  missingTableIn,
  type SampleFile,
  sampleFileOf,
  soleFileOf,
} from "../samples/sample_files.ts";
import type { SampleTable, SampleTables } from "../samples/sample_tables.ts";
import type { Session } from "../session.ts";
import { columnsNamedIn, readGiven } from "./given_tables.ts";

export interface CaseOptions {
  /** Where tables are declared. */
  readonly flowgroups: Definitions;
  /** The time for a case that gives none. */
  readonly now?: string;
  /** How many violating rows a failed case may show. */
  readonly samples?: number;
  /** Starts an engine, which must look at the `files` anew for each query. */
  open(samples: SampleTables): Session | Promise<Session>;
}

/** One result a case, named after its test and itself. */
export async function* runCases(
  tests: readonly DeclaredTest[],
  { flowgroups, now, samples, open }: CaseOptions,
): AsyncGenerator<TestResult> {
  if (!tests.some(({ test }) => test.cases?.length)) {
    throw new DefinitionError('There is no case to run. Give a test "cases".');
  }
  const shapes = flowgroups.flatMap(({ tables }) => tables ?? []);
  using database = await openDatabase([]);
  const given = new GivenTables(database, shapes);
  await using engine = await open(given);

  for (const declared of tests) {
    const { test, at } = declared;
    for (const [index, each] of test.cases?.entries() ?? []) {
      const start = performance.now();
      const time = each.now ?? now;
      const session = time === undefined ? engine : atTime(engine, instantOf(time));
      const measure = async (samples?: number): Promise<TestResult> =>
        (await Array.fromAsync(runTests([declared], session, { samples })))[0];

      let result: TestResult;
      try {
        await given.show(test, each);
        result = await measure(0);
        if (result.error !== undefined) throw new Error(result.error);
        given.refuseUnread();
        const isRight = result.violations === each.violations;
        result = isRight
          ? { ...result, status: "pass" }
          : { ...await measure(samples), status: "fail" };
      } catch (error) {
        if (error instanceof DefinitionError) throw error;
        const nothing = { violations: null, checked: null, violated: [], seconds: 0 };
        result = { ...declared, ...nothing, status: "error", error: reasonOf(error as Error) };
      }
      yield {
        ...result,
        test: { ...test, name: `${test.name}: ${each.name}` },
        at: at.at("cases", index),
        expected: each.violations,
        seconds: (performance.now() - start) / 1000,
      };
    }
  }
}

function reasonOf({ message }: Error): string {
  const table = missingTableIn(message);
  if (table === undefined) return message;
  return `The test reads ${table}, which the case does not give. An empty table is written [].`;
}

/** The tables of one case at a time, so that one engine serves all cases. */
class GivenTables implements SampleTables {
  files: SampleFile[] = [];
  readonly warnings = [];
  readonly #tables = new Map<SampleFile, SampleTable>();
  readonly #unread = new Set<SampleFile>();

  constructor(readonly database: Database, private readonly shapes: readonly TableShape[]) {}

  async show(test: DataTest, { given }: Case): Promise<void> {
    this.#tables.clear();
    this.#unread.clear();
    this.files = Object.keys(given)
      .map((name) => ({ name, table: nameKey(name), path: "", parts: [] }));
    // To `schema_match`, a missing table is a violation. A query's `source` may be only a label.
    if (test.test_type !== "custom_sql") {
      for (const table of tablesOf(test)) sampleFileOf(table, this.files);
    }
    const taken = Object.values(given).flat().flatMap(Object.keys);
    const uses = usesIn([test]);
    for (const [i, file] of this.files.entries()) {
      const rows = given[file.name];
      try {
        const declared = declaredColumns(this.#shapesOf(file, test));
        const comparesColumns = ["schema_match", "has_columns"].includes(test.test_type);
        if (comparesColumns && rows.length + declared.size === 0) {
          throw new Error("Its columns are unknown. Give it a row, or declare the table.");
        }
        const named = columnsNamedIn(test, rows.length > 0 ? [] : taken);
        const reading = readGiven({ rows, declared, named, uses });
        const sql = `given_${i}`;
        await this.database.query(`CREATE OR REPLACE TABLE ${sql} AS ${queryOf(reading)}`);
        const fields = reading.columns.map(({ name, type }) => ({ name, type }));
        taken.push(...fields.map(({ name }) => name));
        this.#tables.set(file, { sql, fields, suitsSpark: false });
        this.#unread.add(file);
      } catch (cause) {
        throw new Error(`In the given ${file.name}: ${(cause as Error).message}`, { cause });
      }
    }
  }

  /** `bronze.orders` and `silver.orders` may both be declared. The one that the test names counts. */
  #shapesOf(file: SampleFile, test: DataTest): TableShape[] {
    const shapes = this.shapes.filter(({ name }) => soleFileOf(name, this.files) === file);
    const read = possibleTablesOf(test).map(nameKey);
    const named = shapes.filter(({ name }) => read.includes(nameKey(name)));
    return named.length > 0 ? named : shapes;
  }

  load(file: SampleFile): Promise<SampleTable> {
    this.#unread.delete(file);
    return Promise.resolve(this.#tables.get(file)!);
  }

  refuseUnread(): void {
    const [file] = this.#unread;
    if (file) throw new Error(`The case gives ${file.name}, which the test does not read.`);
  }

  /** The database is the caller's. */
  [Symbol.dispose](): void {}
}
