// A verdict hides most wrong values. So the embedded engine's value and type for each expression
// go into a table, and Spark is asked whether it finds the same in every row.
import { join } from "node:path";
import { sqlString } from "../../../dsl/sql/text.ts";
import { openSampleTables } from "../../../runner/samples/sample_tables.ts";
import { translateQuery } from "../../../runner/spark_sql/translate.ts";
import { text } from "../../../runner/duckdb/sql.ts";
import { sparkType } from "../../../runner/duckdb/types.ts";
import { sampleFileOf } from "../../../runner/samples/sample_files.ts";
import { PARTS } from "./tables.ts";

const BATCH_SIZE = 40;

export interface Claim {
  readonly expression: string;
  readonly table: string;
  /** True in each row of `table` if Spark agrees. */
  readonly condition: string;
}

/** One claim for each expression that the embedded engine computes on some part of `wild`. */
export async function writeClaims(dataDir: string, expressions: string[]): Promise<Claim[]> {
  using samples = await openSampleTables(dataDir, dataDir);
  const { database } = samples;
  const wild = await samples.load(sampleFileOf("wild", samples.files));
  const tame = await samples.load(sampleFileOf("tame", samples.files));
  const claims: Claim[] = [];

  /** Stores the values in the table `name`, for each part in which no row gives an error. */
  async function evaluate(expression: string, name: string) {
    const store = async (parts: number[]) => {
      const query = `SELECT id, ${expression} AS ${name} FROM wild WHERE part IN (${parts})`;
      const { sql, fields } = translateQuery(query, (name) => name === "wild" ? wild : tame);
      await database.query(`CREATE TABLE IF NOT EXISTS ${name} AS FROM ${sql} LIMIT 0;
        INSERT INTO ${name} FROM ${sql}`);
      return { parts, type: sparkType(fields[1].type) };
    };
    const stored = [await store(PARTS).catch(() => undefined)];
    for (const part of stored[0] ? [] : PARTS) {
      stored.push(await store([part]).catch(() => undefined));
    }
    return stored.filter((each) => each !== undefined);
  }

  for (let start = 0; start < expressions.length; start += BATCH_SIZE) {
    const table = `claims_${start}`;
    const joins = [];
    for (const [i, expression] of expressions.slice(start, start + BATCH_SIZE).entries()) {
      const name = `value_${start + i}`;
      const stored = await evaluate(expression, name);
      if (stored.length === 0) continue;
      joins.push(`LEFT JOIN ${name} USING (id)`);
      claims.push({
        expression,
        table,
        condition: `typeof(${expression}) = ${sqlString(stored[0].type)} AND ` +
          `if(part IN (${
            stored.flatMap(({ parts }) => parts)
          }), (${expression}) <=> ${name}, true)`,
      });
    }
    const path = text(join(dataDir, `${table}.parquet`));
    await database.query(`COPY (FROM ${wild.sql} ${joins.join(" ")}) TO ${path}`);
  }
  return claims;
}
