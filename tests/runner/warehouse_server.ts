// A workspace on loopback, after the documentation of the SQL Statement Execution API and of OAuth.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const CLIENT = { id: "robot", secret: "dose-client-secret" };
const STATEMENT = /^\/api\/2\.0\/sql\/statements\/(\d+)(?:\/(cancel)|\/result\/chunks\/(\d+))?$/;

export class WarehouseServer {
  /** The tokens that it accepts. */
  tokens = new Set(["dapi-personal-token"]);
  /** How many polls a statement stays pending. */
  pendingPolls = 1;
  rowsPerChunk = 2;
  /** May answer a request in the server's place: with `[status, body, headers]`, or "drop". */
  intercept = (_request) => undefined;
  requests = [];
  statements = [];
  #grants = 0;
  #http = createServer((request, response) => this.#serve(request, response));

  /** `answer` gives a query's columns and rows, or throws. */
  constructor(readonly answer) {}

  static async start(answer) {
    const server = new WarehouseServer(answer);
    await once(server.#http.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  get host() {
    return `http://127.0.0.1:${this.#http.address().port}`;
  }

  /** Nothing of the developer's own setup may reach a test. */
  get env() {
    const unset = "CONFIG_PROFILE AUTH_TYPE CLIENT_ID CLIENT_SECRET WORKSPACE_ID".split(" ");
    return {
      ...Object.fromEntries(unset.map((name) => [`DATABRICKS_${name}`, ""])),
      DATABRICKS_CONFIG_FILE: `${import.meta.dirname}/absent`,
      DATABRICKS_CLI_PATH: `${import.meta.dirname}/absent`,
      DATABRICKS_HOST: this.host,
      DATABRICKS_TOKEN: "dapi-personal-token",
      DATABRICKS_WAREHOUSE_ID: "w1",
    };
  }

  async [Symbol.asyncDispose]() {
    this.#http.closeAllConnections();
    await once(this.#http.close(), "close");
  }

  async #serve(incoming, response) {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    this.requests.push(request);
    const reply = await this.intercept(request) ?? this.#route(request);
    if (reply === "drop") return response.write('{"sta', () => incoming.socket.destroy());
    const [status, body, more] = reply;
    response.writeHead(status, more).end(typeof body === "string" ? body : JSON.stringify(body));
  }

  #route({ method, url, headers, body }) {
    if (url === "/oidc/.well-known/oauth-authorization-server") {
      return [200, { token_endpoint: `${this.host}/oidc/v1/token` }];
    }
    if (url === "/oidc/v1/token") return this.#grant(headers.authorization, body);
    const token = headers.authorization?.replace("Bearer ", "");
    if (!this.tokens.has(token)) return [403, { message: `Invalid access token ${token}` }];
    if (method === "POST" && url === "/api/2.0/sql/statements") {
      return this.#submit(JSON.parse(body));
    }
    const [, id, cancel, chunk] = url.match(STATEMENT) ?? [];
    const statement = this.statements[id];
    if (!statement || method !== (cancel ? "POST" : "GET")) return [404, { message: "Not found" }];
    if (chunk) return [200, this.#chunk(statement, Number(chunk))];
    if (!cancel) return [200, this.#describe(statement)];
    statement.status = { state: "CANCELED" };
    return [200, {}];
  }

  #grant(authorization, body) {
    const isRight = authorization === `Basic ${btoa(`${CLIENT.id}:${CLIENT.secret}`)}` &&
      body === "grant_type=client_credentials&scope=all-apis";
    if (!isRight) {
      const error_description = `Unknown client ${authorization}, ${atob(authorization.slice(6))}`;
      return [401, { error: "invalid_client", error_description }];
    }
    const access_token = `granted-${++this.#grants}`;
    this.tokens.add(access_token);
    return [200, { access_token, token_type: "Bearer", expires_in: 3600 }];
  }

  #submit({ statement: sql, warehouse_id }) {
    if (warehouse_id !== "w1") return [404, { message: `No warehouse ${warehouse_id}` }];
    const statement = { id: this.statements.length, sql, polls: 0, status: { state: "RUNNING" } };
    this.statements.push(statement);
    Promise.try(this.answer, sql).then(
      (result) => Object.assign(statement, { result, status: { state: "SUCCEEDED" } }),
      ({ message }) => {
        statement.status = { state: "FAILED", error: { error_code: "BAD_REQUEST", message } };
      },
    );
    return [200, this.#describe(statement)];
  }

  #describe(statement) {
    const { id, result } = statement;
    const status = statement.polls++ < this.pendingPolls ? { state: "PENDING" } : statement.status;
    if (status.state !== "SUCCEEDED") return { statement_id: `${id}`, status };
    const manifest = {
      format: "JSON_ARRAY",
      schema: { columns: result.columns.map((name, position) => ({ name, position })) },
      total_row_count: result.rows.length,
      truncated: false,
      ...result.manifest,
    };
    return { statement_id: `${id}`, status, manifest, result: this.#chunk(statement, 0) };
  }

  #chunk({ id, result: { rows } }, chunk_index) {
    const [start, end] = [chunk_index, chunk_index + 1].map((index) => index * this.rowsPerChunk);
    const link = `/api/2.0/sql/statements/${id}/result/chunks/${chunk_index + 1}`;
    return {
      ...rows.length > 0 && { chunk_index, data_array: rows.slice(start, end) },
      ...end < rows.length && { next_chunk_index: chunk_index + 1, next_chunk_internal_link: link },
    };
  }
}
