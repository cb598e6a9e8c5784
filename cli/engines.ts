// The options that choose an engine. Each engine is loaded only when it is chosen.
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import type { SampleTables } from "../runner/samples/sample_tables.ts";
import { credentialsIn } from "../runner/secrets.ts";
import type { Session } from "../runner/session.ts";
import { type Given, UsageError } from "./arguments.ts";
import { importUnseen } from "./unseen.ts";

export const ENGINE_OPTIONS = {
  data: { value: "DIR", help: "The sample data. Default: the project's data/." },
  engine: {
    choices: ["duckdb", "spark", "warehouse"],
    help: "What answers the queries. Default: duckdb. A warehouse reads real tables.",
  },
  remote: {
    value: "[sc://…]",
    help: "Read real tables over Spark Connect. Default address: SPARK_REMOTE.",
  },
  warehouse: { value: "ID", help: "The SQL warehouse. Default: DATABRICKS_WAREHOUSE_ID." },
  profile: { value: "NAME", help: "The workspace's profile in ~/.databrickscfg." },
  timeout: { value: "SECONDS", help: "Cancel a warehouse statement after this. Default: 900." },
} as const;

type EngineOptions = Given<typeof ENGINE_OPTIONS>;

const ENGINES = {
  duckdb: () =>
    importUnseen<typeof import("../runner/duckdb/session.ts")>("../runner/duckdb/session.ts"),
  spark: () =>
    importUnseen<typeof import("../runner/spark/session.ts")>("../runner/spark/session.ts"),
  warehouse: () =>
    importUnseen<typeof import("../runner/warehouse/session.ts")>("../runner/warehouse/session.ts"),
};

const MAX_TIMEOUT = 2 * 24 * 3600;

/** The options alone decide this, so that a stray variable never changes what a run reads. */
export function readsSamples({ engine, remote }: EngineOptions): boolean {
  return remote === undefined && engine !== "warehouse";
}

/** No message quotes the address, which may hold a token. */
export function checkEngineOptions(options: EngineOptions): void {
  const { engine, remote, data, timeout } = options;
  if (remote && credentialsIn(remote).length > 0) {
    throw new UsageError(
      "--remote holds a credential, and command lines reach logs. Put the whole address in " +
        "SPARK_REMOTE, and give --remote no value. If this line was logged, replace the token.",
    );
  }
  if (remote && !remote.startsWith("sc://")) {
    throw new UsageError("--remote must start with sc://.");
  }
  if (remote !== undefined && engine && engine !== "spark") {
    throw new UsageError(`--remote reads real tables on Spark, so it takes no --engine ${engine}.`);
  }
  if (data && !readsSamples(options)) {
    throw new UsageError("--data names sample data, but this run reads real tables.");
  }
  const stray = (["warehouse", "profile", "timeout"] as const).find((name) => options[name]);
  if (stray && engine !== "warehouse") throw new UsageError(`--${stray} needs --engine warehouse.`);
  if (timeout && !(Number(timeout) > 0 && Number(timeout) <= MAX_TIMEOUT)) {
    throw new UsageError(`--timeout must be a number of seconds, up to ${MAX_TIMEOUT}.`);
  }
  if (engine === "spark" && readsSamples(options) && !data && Deno.env.get("SPARK_REMOTE")) {
    throw new UsageError(
      "SPARK_REMOTE is set, so --engine spark could mean two things. " +
        "Add --remote to read that server's tables, or --data DIR to read sample data.",
    );
  }
}

/** Is told what a session is waiting for, and `undefined` when the wait is over. */
type OnStatus = (text: string | undefined) => void;

export async function openSession(
  options: EngineOptions,
  { openSamples, onStatus }: { openSamples(): Promise<SampleTables>; onStatus: OnStatus },
): Promise<Session> {
  if (!readsSamples(options)) return await openRealSession(options, onStatus);
  await using opened = new AsyncDisposableStack();
  const samples = opened.use(await openSamples());
  const session = opened.use(
    options.engine === "spark"
      ? await openSpark(samples, onStatus)
      : (await ENGINES.duckdb()).duckdbSession(samples),
  );
  const owned = opened.move();
  return { ...session, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

export async function openRealSession(
  options: EngineOptions,
  onStatus: OnStatus,
): Promise<Session> {
  const { remote, timeout } = options;
  if (remote === undefined) {
    const { warehouseSession } = await ENGINES.warehouse();
    return warehouseSession({ ...options, timeout: Number(timeout) || undefined, onStatus });
  }
  const address = remote || Deno.env.get("SPARK_REMOTE")?.trim();
  if (address?.startsWith("sc://")) return await openSpark(address, onStatus);
  throw new DefinitionError("--remote needs an address in SPARK_REMOTE that starts with sc://.");
}

async function openSpark(target: SampleTables | string, onStatus: OnStatus): Promise<Session> {
  onStatus("Waiting for Spark");
  const session = await (await ENGINES.spark()).sparkSession(target);
  onStatus(undefined);
  return session;
}
