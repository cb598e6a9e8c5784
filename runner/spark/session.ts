// Real Spark: started here on sample files, or reached over Spark Connect.
import { DefinitionError } from "../../dsl/source/diagnostic.ts";
import { sparkIdentifier } from "../../dsl/sql/names.ts";
import {
  MissingTable,
  refuseSharedFile,
  type SampleFile,
  sampleFileOf,
} from "../samples/sample_files.ts";
import { parquetForSpark, type SampleTables, type SparkParquet } from "../samples/sample_tables.ts";
import { credentialsIn, redacted } from "../secrets.ts";
import type { Rows, Session } from "../session.ts";
import { PythonError, type SparkWorker, startWorker } from "./worker.ts";

/** `target` is the sample data, which the caller disposes of, or an `sc://` address. */
export function sparkSession(target: SampleTables | string): Promise<Session> {
  return typeof target === "string" ? connectSession(target) : localSession(target);
}

async function localSession(samples: SampleTables): Promise<Session> {
  const worker = await startWorker();
  await worker.call("start").catch((error) => giveUp(worker, error, "pyspark"));
  const exported = new Map<SampleFile, Promise<SparkParquet>>();

  async function query(sql: string): Promise<Rows> {
    const named = await worker.call<string[][]>("tables_in", sql);
    const names = named.map((parts) =>
      parts.map((text) => sparkIdentifier({ text, isQuoted: false })).join(".")
    );
    refuseSharedFile(names, samples.files);
    const tables = await Promise.all(named.map(async (parts, i) => {
      try {
        const file = sampleFileOf(names[i], samples.files);
        if (!exported.has(file)) exported.set(file, parquetForSpark(samples, file));
        return { parts, ...await exported.get(file) };
      } catch (error) {
        // To `information_schema`, a missing table is no error.
        if (error instanceof MissingTable) return { parts, error: error.message };
        throw error;
      }
    }));
    return await worker.call("query", sql, tables);
  }
  return { concurrency: 2, query, [Symbol.asyncDispose]: worker[Symbol.asyncDispose] };
}

async function connectSession(address: string): Promise<Session> {
  const worker = await startWorker(credentialsIn(address));

  /** Some failures are the server's, and no test's. */
  function explain(error: unknown, refusals = ["UNAUTHENTICATED"]): never {
    const server = `The Spark Connect server at ${redacted(address).match(/^sc:\/\/[^/;]*/)}`;
    const kind = error instanceof PythonError ? error.kind : "";
    if (refusals.includes(kind)) {
      throw new DefinitionError(
        `${server} refused the credentials. Check the token in SPARK_REMOTE.`,
      );
    }
    throw kind === "UNAVAILABLE" ? new DefinitionError(`${server} does not answer.`) : error;
  }

  // The address may hold a token, so it goes through standard input, not the command line.
  await worker.call("connect", address)
    // Later, a denial may concern just one table.
    .catch((error) => explain(error, ["UNAUTHENTICATED", "PERMISSION_DENIED"]))
    .catch((error) => giveUp(worker, error, "pyspark[connect]"));
  return {
    concurrency: 4,
    query: (sql) => worker.call<Rows>("query", sql).catch(explain),
    [Symbol.asyncDispose]: worker[Symbol.asyncDispose],
  };
}

async function giveUp(worker: SparkWorker, error: unknown, requirement: string): Promise<never> {
  await worker[Symbol.asyncDispose]();
  if (!(error instanceof PythonError)) throw error;
  throw new DefinitionError(
    /(Import|ModuleNotFound)Error/.test(error.kind)
      ? `${error.message}\nInstall it: ${worker.python} -m pip install '${requirement}>=4.1'`
      : `Spark did not start. ${error.message}`,
  );
}
