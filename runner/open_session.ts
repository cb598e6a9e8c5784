// Which engine the options ask for. Each is loaded only when it is chosen.
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import type { SampleTables } from "./samples/sample_tables.ts";
import type { Session } from "./session.ts";

export interface EngineOptions {
  readonly engine?: "duckdb" | "spark" | "warehouse";
  /** A Spark Connect address, or `true` for the one in `SPARK_REMOTE`. */
  readonly remote?: string | true;
  /** The folder of sample data, if the user named one. */
  readonly data?: string;
  /** The id of a SQL warehouse. */
  readonly warehouse?: string;
  /** A profile of the Databricks configuration file. */
  readonly profile?: string;
  /** The seconds that a warehouse statement may take. */
  readonly timeout?: number;
}

/** The options alone decide this, so that a stray variable never changes what a run reads. */
export function readsSamples({ engine, remote }: EngineOptions): boolean {
  return remote === undefined && engine !== "warehouse";
}

/** What is wrong with the options, if anything. It never quotes an address. */
export function engineProblem(options: EngineOptions): string | undefined {
  const { engine, remote, data } = options;
  if (typeof remote === "string" && /token\s*=|\/\/[^/]*@/i.test(remote)) {
    return "--remote holds a credential, and command lines reach logs. Put the whole address in " +
      "SPARK_REMOTE, and give --remote no value. If this one was logged, replace the token.";
  }
  if (typeof remote === "string" && !remote.startsWith("sc://")) {
    return "--remote must start with sc://.";
  }
  if (remote !== undefined && (data !== undefined || (engine ?? "spark") !== "spark")) {
    return "--remote reads real tables on Spark, so it takes neither --data nor another --engine.";
  }
  if (engine === "warehouse") {
    return data === undefined
      ? undefined
      : "--engine warehouse reads real tables, so it takes no --data.";
  }
  const stray = (["warehouse", "profile", "timeout"] as const).find((name) => options[name]);
  if (stray) return `--${stray} needs --engine warehouse.`;
  if (engine === "spark" && !remote && data === undefined && Deno.env.get("SPARK_REMOTE")) {
    return "SPARK_REMOTE is set, so --engine spark could mean two things. " +
      "Add --remote to read that server's tables, or --data DIR to read sample data.";
  }
}

/** `onStatus` is told what the session is waiting for, and `undefined` when the wait is over. */
export async function openSession(
  options: EngineOptions,
  { openSamples, onStatus = () => {} }: {
    openSamples(): Promise<SampleTables>;
    onStatus?(text: string | undefined): void;
  },
): Promise<Session> {
  const { engine, remote } = options;
  if (engine === "warehouse") throw new DefinitionError("The warehouse engine is not built yet.");
  await using opened = new AsyncDisposableStack();
  const target = remote === undefined ? opened.use(await openSamples()) : addressOf(remote);
  let session: Session;
  if (typeof target === "string" || engine === "spark") {
    onStatus(remote ? "Connecting to Spark" : "Starting Spark");
    session = await (await import("./spark/session.ts")).sparkSession(target);
    onStatus(undefined);
  } else session = (await import("./duckdb/session.ts")).duckdbSession(target);
  opened.use(session);
  const owned = opened.move();
  return { ...session, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

function addressOf(remote: string | true): string {
  const address = remote === true ? Deno.env.get("SPARK_REMOTE")?.trim() : remote;
  if (address?.startsWith("sc://")) return address;
  throw new DefinitionError(
    "--remote needs an address in SPARK_REMOTE, such as sc://host:443/;token=….",
  );
}
