import { DefinitionError } from "../../mod.ts";
import { secureUrl } from "../../runner/warehouse/http.ts";
import { warehouseSession } from "../../runner/warehouse/session.ts";
import { deepEqual, doesNotMatch, equal, match, ok, rejects, throws } from "../support/assert.ts";
import { CLI, group, Project, spawn, task, unique } from "../support/project.ts";
import { CLIENT, WarehouseServer } from "./warehouse_server.ts";

const FIVE = { columns: ["n", "n"], rows: ["1", "2", "3", "4", "5"].map((n) => [n, null]) };
const SECRET = /dapi-|dose-|granted-|Basic \w/;
const AS_CLIENT = { TOKEN: "", CLIENT_ID: CLIENT.id, CLIENT_SECRET: CLIENT.secret };
const FROM_FILE = { HOST: "", TOKEN: "", WAREHOUSE_ID: "" };

const never = () => new Promise(() => {});
const states = ({ statements }) => statements.map(({ status }) => status.state);

/** `variables` are named without `DATABRICKS_`. */
function open(server, variables = {}, options = {}) {
  for (const [name, value] of Object.entries(server.env)) {
    Deno.env.set(name, variables[name.replace("DATABRICKS_", "")] ?? value);
  }
  return warehouseSession(options);
}

async function ask(...how) {
  await using session = open(...how);
  return await session.query("SELECT 1");
}

/** Whether an error ends the run or one query alone, it shows no secret. */
function failure(kind, pattern) {
  return (error) => {
    match(error.message, pattern);
    doesNotMatch(error.message, SECRET);
    equal(error instanceof DefinitionError ? "run" : "query", kind);
    return true;
  };
}

Deno.test("a pending statement is polled, and its chunks are joined", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  server.pendingPolls = 2;
  const seen = [];
  deepEqual(await ask(server, { WORKSPACE_ID: "42" }, { onStatus: (s) => seen.push(s) }), FIVE);
  deepEqual([...new Set(seen)], ["Waiting for the warehouse to start", undefined]);
  ok(server.requests.every(({ headers }) => headers["x-databricks-workspace-id"] === "42"));
});

Deno.test("a failed or partial statement is an error of its own", async () => {
  const answers = {
    "SELECT 'empty'": { columns: ["n"], rows: [] },
    "SELECT 'cut'": { ...FIVE, manifest: { truncated: true } },
    "SELECT 'short'": { ...FIVE, manifest: { total_row_count: 6 } },
  };
  await using server = await WarehouseServer.start((sql) =>
    answers[sql] ?? Promise.reject(new Error("[NO_TABLE] No t. SQLSTATE: 42P01; line 1\n'Project"))
  );
  await using session = open(server);
  await rejects(session.query("TABLE t"), failure("query", /^\[NO_TABLE\] No t\.$/));
  await rejects(session.query("SELECT 'cut'"), failure("query", /only part/));
  await rejects(session.query("SELECT 'short'"), failure("query", /only part/));
  deepEqual(await session.query("SELECT 'empty'"), answers["SELECT 'empty'"]);
  for (const state of ["CANCELED", "CLOSED"]) {
    server.intercept = () => [200, { statement_id: "0", status: { state } }];
    await rejects(session.query("SELECT 1"), failure("query", new RegExp(state)));
  }
});

Deno.test("only a query is sent", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  await using session = open(server);
  for (const sql of ["DROP TABLE t", "SELECT 1; DROP TABLE t", "FROM a INSERT INTO b SELECT *"]) {
    await rejects(session.query(sql), /not sent/);
  }
  deepEqual(server.requests, []);
});

Deno.test("each kind of request outlasts throttling and a dropped connection", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  const atOnce = { "retry-after": "0" };
  const troubles = ["drop", [429, {}, atOnce], [503, "<html>", atOnce]];
  server.intercept = ({ url }) =>
    troubles[server.requests.filter((each) => each.url === url).length - 1];
  deepEqual(await ask(server, AS_CLIENT), FIVE);
});

Deno.test("a server that stays busy, or is no warehouse, ends the run", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  await rejects(ask(server, { WAREHOUSE_ID: "w2" }), failure("run", /No warehouse w2/));
  server.intercept = () => [429, { message: "Slow down" }, { "retry-after": "0" }];
  await rejects(ask(server), failure("run", /still busy after 10 tries .*Slow down/));
  server.intercept = () => [502, "", { "retry-after": "0" }];
  await rejects(ask(server), failure("run", /does not answer after 5 tries/));
  server.intercept = () => [200, "<html>Log in</html>"];
  await rejects(ask(server), failure("run", /Check the host/));
});

Deno.test("a time limit cancels the statement", async () => {
  await using server = await WarehouseServer.start(never);
  server.pendingPolls = 0;
  await rejects(ask(server, {}, { timeout: 0.1 }), { name: "TimeoutError" });
  server.pendingPolls = Infinity;
  await rejects(ask(server, {}, { timeout: 0.1 }), failure("run", /did not start within/));
  deepEqual(states(server), ["CANCELED", "CANCELED"]);
});

Deno.test("an expired token is renewed once for all queries", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  await using session = open(server, AS_CLIENT);
  await session.query("SELECT 1");
  server.tokens.clear();
  deepEqual(await Promise.all(["SELECT 1", "SELECT 2"].map(session.query)), [FIVE, FIVE]);
  deepEqual([...server.tokens], ["granted-2"]);
});

Deno.test("refused credentials end the run and are not shown", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  const refused = failure("run", /refused the credentials/);
  await rejects(ask(server, { TOKEN: "dapi-wrong" }), refused);
  await rejects(ask(server, { ...AS_CLIENT, CLIENT_SECRET: "dose-wrong" }), refused);
  await rejects(ask(server, { TOKEN: "dapi-two\nlines" }), failure("run", /no usable token/));
});

Deno.test("credentials follow no redirect and no link to another host", async () => {
  await using other = await WarehouseServer.start(() => FIVE);
  await using server = await WarehouseServer.start(() => FIVE);
  server.intercept = ({ method, url }) =>
    method === "POST" ? [307, "", { location: other.host + url }] : undefined;
  await rejects(ask(server), failure("run", /redirects/));
  await rejects(ask(server, AS_CLIENT), failure("run", /redirects/));
  const result = { next_chunk_internal_link: `${other.host}/chunk` };
  server.intercept = () => [200, { statement_id: "0", status: { state: "SUCCEEDED" }, result }];
  await rejects(ask(server), failure("query", /another host/));
  deepEqual(other.requests, []);
});

Deno.test("plain HTTP is for loopback alone", () => {
  for (const host of ["localhost:80", "127.0.0.1", "[::1]:8"]) ok(secureUrl(`http://${host}`, ""));
  for (const host of ["a.invalid", "127.0.0.1.invalid", "localhost@a.invalid"]) {
    throws(() => secureUrl(`http://${host}`, "It"), /must be an https/);
  }
});

Deno.test("unsafe or missing settings are refused before any query", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  for (
    const [variables, pattern] of [
      [{ HOST: server.host.replace("http", "ftp") }, /must be an https/],
      [{ HOST: "" }, /Set DATABRICKS_HOST/],
      [{ WAREHOUSE_ID: "" }, /DATABRICKS_WAREHOUSE_ID/],
      [{ AUTH_TYPE: "metadata-service" }, /Unknown auth_type .* pat, oauth-m2m/],
      [{ TOKEN: "", CLIENT_ID: CLIENT.id }, /needs both/],
      [{ TOKEN: "" }, /no credentials .* databricks auth login --host/],
    ]
  ) await rejects(ask(server, variables), failure("run", pattern));
  deepEqual(server.requests, []);
});

Deno.test("a profile gives the host, the warehouse and the credentials", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  const section = (name, ...lines) =>
    [`[${name}]`, `host = ${server.host}/?o=1`, "Warehouse_ID=w1", ...lines, ""].join("\r\n");
  using home = new Project({
    "config": "\ufeff" + section("DEFAULT", "; mine", "token = dapi-personal-token") +
      section("adb-1.2", `client_id = ${CLIENT.id}`, `client_secret = ${CLIENT.secret}`) +
      section("login", "auth_type = databricks-cli"),
    "databricks": `#!/bin/sh\necho "{\\"access_token\\": \\"$(echo $* | tr ' ' _)\\"}"\n`,
  });
  Deno.chmodSync(home.path("databricks"), 0o755);
  server.tokens.add("auth_token_--profile_login").add(`auth_token_--host_${server.host}`);
  const files = { CONFIG_FILE: home.path("config"), CLI_PATH: home.path("databricks") };
  const tokenOf = async (variables, options) => {
    await ask(server, { ...files, ...variables }, options);
    return server.requests.at(-1).headers.authorization.replace("Bearer ", "");
  };
  equal(await tokenOf(FROM_FILE), "dapi-personal-token");
  equal(await tokenOf({ ...FROM_FILE, CONFIG_PROFILE: "adb-1.2" }), "granted-1");
  equal(await tokenOf({ WAREHOUSE_ID: "w2" }, { profile: "login" }), "auth_token_--profile_login");
  equal(
    await tokenOf({ TOKEN: "" }, { warehouse: "/sql/1.0/warehouses/w1" }),
    `auth_token_--host_${server.host}`,
  );
  await rejects(tokenOf({}, { profile: "logn" }), failure("run", /Did you mean "login"/));
  await using other = await WarehouseServer.start(() => FIVE);
  await rejects(
    tokenOf({ HOST: other.host, TOKEN: "", CONFIG_PROFILE: "DEFAULT" }),
    failure("run", /the profile DEFAULT is for/),
  );
});

const TESTS = { "pipelines/a.yaml": group([unique("a"), unique("b", { source: "other" })]) };

Deno.test("run exits 1 on refused credentials, and 2 on a token in its arguments", async () => {
  await using server = await WarehouseServer.start(() => FIVE);
  using project = new Project(TESTS);
  const address = server.host.replace("http", "sc");
  const env = { ...server.env, DATABRICKS_TOKEN: "dapi-wrong", SPARK_REMOTE: address };
  for (
    const [args, code, pattern] of [
      [["--engine", "warehouse"], 1, /refused the credentials/],
      [["--remote", `${address}/;token=dapi-x`], 2, /SPARK_REMOTE/],
      [["--engine", "spark"], 2, /could mean two things/],
    ]
  ) {
    const result = await task(["run", "--project", project.root, ...args], { env });
    equal(result.code, code, result.err);
    match(result.err, pattern);
    doesNotMatch(result.out + result.err, SECRET);
  }
});

Deno.test("Ctrl-C cancels every statement", async () => {
  const bothSent = Promise.withResolvers();
  await using server = await WarehouseServer.start(() => {
    if (server.statements.length === 2) bothSent.resolve();
    return never();
  });
  using project = new Project(TESTS);
  const args = [...CLI, "run", "--project", project.root, "--engine", "warehouse"];
  const child = spawn(Deno.execPath(), args, { env: server.env });
  await Promise.race([bothSent.promise, child.status]);
  child.kill("SIGINT");
  const { signal, stdout } = await child.output();
  deepEqual([signal, stdout.length, states(server)], ["SIGINT", 0, ["CANCELED", "CANCELED"]]);
});
