import { openSampleTables } from "../samples/sample_tables.ts";
import type { Session } from "../session.ts";
import { duckdbSession } from "./session.ts";

export { exportParquet } from "../samples/sample_tables.ts";

export async function duckdbEngine(dataDir: string): Promise<Session> {
  return duckdbSession(await openSampleTables(dataDir));
}
