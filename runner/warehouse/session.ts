// A Databricks SQL warehouse, through the SQL Statement Execution API.
import { setTimeout as sleep } from "node:timers/promises";
import { DefinitionError, plural } from "../../dsl/source/diagnostic.ts";
import { sqlProblem } from "../../dsl/sql/text.ts";
import { onInterrupt } from "../scratch.ts";
import type { Rows, Session } from "../session.ts";
import { causeIn } from "../spark/messages.ts";
import { findSettings } from "./settings.ts";
import { Workspace } from "./workspace.ts";

const STATEMENTS = "/api/2.0/sql/statements";
const FIRST_POLL_MS = 50;
const SLOWEST_POLL_MS = 2000;
const GRACE_MS = 2000;
const CANCEL_MS = 10_000;

interface Statement {
  readonly statement_id: string;
  readonly status: { readonly state: string; readonly error?: { readonly message?: string } };
  readonly manifest?: {
    readonly schema: { readonly columns: readonly { readonly name: string }[] };
    readonly total_row_count?: number;
    readonly truncated?: boolean;
  };
  readonly result?: Chunk;
}

interface Chunk {
  readonly data_array?: Rows["rows"];
  readonly next_chunk_internal_link?: string;
}

export interface WarehouseOptions {
  /** The warehouse's id. */
  readonly warehouse?: string;
  /** A profile of the Databricks configuration file. */
  readonly profile?: string;
  /** The seconds that a statement may take, its wait for the warehouse included. */
  readonly timeout?: number;
  /** Is told what the session is waiting for, and `undefined` when the wait is over. */
  readonly onStatus?: (text: string | undefined) => void;
}

export function warehouseSession(options: WarehouseOptions = {}): Session {
  const { timeout = 900, onStatus } = options;
  const settings = findSettings(options);
  const { host, warehouse_id } = settings;
  const workspace = new Workspace(settings);
  const closing = new AbortController();
  const running = new Set<Promise<Rows>>();
  let hasStarted = false;

  async function execute(sql: string): Promise<Rows> {
    const problem = sqlProblem(sql, "query");
    if (problem) throw new Error(`The statement was not sent: it ${problem}.`);
    const signal = AbortSignal.any([
      closing.signal,
      AbortSignal.timeout(Math.ceil(timeout * 1000)),
    ]);
    try {
      return await rowsOf(await outcomeOf(await submit(sql, signal), signal), signal);
    } catch (error) {
      if (!signal.aborted || error instanceof DefinitionError) throw error;
      const limit = `within ${plural(timeout, "second")}. Allow more with --timeout.`;
      throw hasStarted
        ? new DOMException(`The statement was cancelled: it did not end ${limit}`, "TimeoutError")
        : new DefinitionError(`The warehouse ${warehouse_id} did not start ${limit}`);
    }
  }

  async function submit(statement: string, signal: AbortSignal): Promise<Statement> {
    signal.throwIfAborted();
    // Not waiting gives the id at once, and only a statement with an id can be cancelled.
    const request = { statement, warehouse_id, wait_timeout: "0s" };
    const { body, summary } = await workspace.request<Statement>(
      STATEMENTS,
      afterGrace(signal),
      request,
    );
    if (body?.status) return body;
    throw new DefinitionError(
      `${host} did not take a statement for the warehouse ${warehouse_id} (${summary}). ` +
        "Check the host and the warehouse's id.",
    );
  }

  async function outcomeOf(statement: Statement, signal: AbortSignal): Promise<Statement> {
    const path = `${STATEMENTS}/${encodeURIComponent(statement.statement_id)}`;
    try {
      for (let pause = FIRST_POLL_MS;; pause = Math.min(pause * 1.5, SLOWEST_POLL_MS)) {
        const { state } = statement.status;
        hasStarted ||= state !== "PENDING";
        onStatus?.(hasStarted ? undefined : "Waiting for the warehouse to start");
        if (state !== "PENDING" && state !== "RUNNING") return statement;
        await sleep(pause, undefined, { signal });
        statement = await get<Statement>(path, signal);
      }
    } catch (error) {
      // A statement that is left alone runs on, at the user's expense.
      await workspace.request(`${path}/cancel`, AbortSignal.timeout(CANCEL_MS), {}).catch(() => {});
      throw error;
    }
  }

  async function rowsOf(statement: Statement, signal: AbortSignal): Promise<Rows> {
    const { status, manifest, result = {} } = statement;
    if (status.state !== "SUCCEEDED") {
      const reason = status.error?.message ?? `The statement ended as ${status.state}.`;
      throw new Error(causeIn(workspace.hide(reason)));
    }
    const chunks = [result];
    for (let link; (link = chunks.at(-1)!.next_chunk_internal_link);) {
      chunks.push(await get<Chunk>(link, signal));
    }
    const rows = chunks.flatMap(({ data_array = [] }) => data_array);
    if (
      !manifest || manifest.truncated || (manifest.total_row_count ?? rows.length) > rows.length
    ) {
      throw new Error("The warehouse gave only part of the result.");
    }
    return { columns: manifest.schema.columns.map(({ name }) => name), rows };
  }

  async function get<Body>(path: string, signal: AbortSignal): Promise<Body> {
    const { body, summary } = await workspace.request<Body>(path, signal);
    if (body) return body;
    throw new Error(`The warehouse lost the statement (${summary}).`);
  }

  async function cancelAll(): Promise<void> {
    closing.abort();
    await Promise.allSettled(running);
  }

  const listening = onInterrupt(cancelAll);
  return {
    concurrency: 4,
    async query(sql: string): Promise<Rows> {
      const rows = execute(sql);
      running.add(rows);
      try {
        return await rows;
      } catch (error) {
        // After Ctrl-C, an error would be printed as a test's result.
        if (closing.signal.aborted) return new Promise(() => {});
        throw error;
      } finally {
        running.delete(rows);
      }
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await cancelAll();
      listening[Symbol.dispose]();
    },
  };
}

/** Lets a statement that is on its way arrive, so that we learn its id. */
function afterGrace(signal: AbortSignal): AbortSignal {
  const later = new AbortController();
  signal.addEventListener("abort", () => {
    Deno.unrefTimer(setTimeout(() => later.abort(), GRACE_MS));
  });
  return later.signal;
}
