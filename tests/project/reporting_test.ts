import { loadProject } from "../../project/load.ts";
import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { group, Project, succeeded, unique } from "../support/project.ts";

const TESTS = {
  "pipelines/a.yaml": group([unique("reported", { test_id: "DQ-1" })]),
  "pipelines/b.yaml": group([unique("plain")], { flowgroup: "g" }),
  "pipelines/c.yaml": group([unique("plain")], { pipeline: "q" }),
  "provider.py": "def publish(**arguments): ...\n",
};
const WEBHOOK = { provider: "webhook", config: { url: "https://example.com/hook" } };
const AZURE = { organization: "o", project: "p", plan_id: 1, suite_id: 2, token: "${secret:s/k}" };
const OWN = { module_path: "provider.py", function_name: "publish" };

/** The errors that every command would print. */
function problemsOf({ root }) {
  return loadProject({ root, env: "dev", includeTests: true }).then(() => "", String);
}

Deno.test("only reported tests change, and only their pipelines get a hook", async () => {
  using project = new Project(TESTS);
  await project.generate();
  const plain = project.files();
  doesNotMatch(plain["p/f.py"], /marker/);
  for (const key of ["test_reporting", "plumbline_reporting"]) {
    project.write({ "lhp.yaml": { [key]: WEBHOOK } });
    succeeded(await project.generate());
    const changed = Object.entries(project.files()).filter(([path, text]) => text !== plain[path]);
    deepEqual(changed.map(([path]) => path), ["p/f.py", "p/plumbline_reporting_hook.py"]);
  }
  project.write({ "lhp.yaml": "" });
  await project.generate();
  deepEqual(project.files(), plain);
});

Deno.test("reporting settings are validated", async () => {
  using project = new Project({ ...TESTS, "leaky.py": 'def publish(): return "${secret:s/k}"' });
  for (
    const [test_reporting, cause] of [
      [{ provider: "webhok" }, /Did you mean "webhook"/],
      [{ provider: "webhook" }, /"url" is missing/],
      [{ ...WEBHOOK, ...OWN }, /not both/],
      [{ provider: "webhook", config: { url: "http://example.com" } }, /https/],
      [{ provider: "webhook", config: { url: "${hook}" } }, /Unknown token/],
      [{ provider: "webhook", config: { url: "${secret:key}" } }, /default_scope/],
      [
        { provider: "webhook", config: { ...WEBHOOK.config, header: {} } },
        /Did you mean "headers"/,
      ],
      [
        { provider: "webhook", config: { ...WEBHOOK.config, headers: { a: "b\nc: d" } } },
        /one line/,
      ],
      [{ provider: "webhook", config: { ...WEBHOOK.config, retries: 99 } }, /0 to 5/],
      [{ provider: "delta" }, /"table", "volume" or both/],
      [{ provider: "azure_devops", config: AZURE }, /a.yaml.*"DQ-1" is not a test case id/],
      [{ provider: "webhook", config: { url: "https://a:${secret:s/k}@b/" } }, /no user name/],
      [{ ...OWN, function_name: "publsh" }, /Did you mean "publish"/],
      [{ ...OWN, module_path: "absent.py" }, /absent.py.*no such file/],
      [{ ...OWN, module_path: "leaky.py" }, /cannot hold the secret/],
      [{ ...OWN, config_file: "absent.yaml" }, /absent.yaml.*no such file/],
      [{ ...OWN, confg: { a: 1 } }, /Did you mean "config"/],
    ]
  ) {
    project.write({ "lhp.yaml": { test_reporting } });
    match(await problemsOf(project), cause);
  }
});

Deno.test("a credential is refused, and is shown nowhere", async () => {
  using project = new Project({
    ...TESTS,
    "substitutions/dev.yaml": { dev: { api_key: "hunter", login: "Bearer hunter2" } },
    "assigned.py": 'PASSWORD = "hunter2"\ndef publish(): ...',
    "header.py": 'def publish(): post(headers={"Authorization": "Bearer hunter"})',
    "token.py": 'def publish(): return "${api_key}"',
    "config.yaml": "{db: {host: h, password: hunter2}}",
  });
  const hook = (config) => ({ ...WEBHOOK, config: { ...WEBHOOK.config, ...config } });
  for (
    const test_reporting of [
      ...[
        { Authorization: "hunter" },
        { authorization: "Basic hunter" },
        { Authorization: "${login}" },
        { "Authorization:Bearer hunter": null },
        { "X-Api-Key": "hunter" },
        { "x-functions-key": "hunter" },
        { "X-Team": "hunter2a8f3k29d8s7f6g5h4j3k2" },
        { "X-Other": "${api_key}" },
        { Cookie: "theme=${secret:s/k}; token=hunter" },
      ].map((headers) => hook({ headers })),
      ...[
        "https://bot:hunter@example.com/",
        "https://hunter@example.com/",
        "https://example.com/a?v=1&sig=hunter",
        "https://example.com/a?code=hunter",
        "https://example.com/${api_key}",
        "https://hooks.slack.com/services/T0/B0/hunter",
      ].map((url) => hook({ url })),
      {
        provider: "azure_devops",
        config: { ...AZURE, token: "hunter", test_cases: { "DQ-1": 1 } },
      },
      ...[
        { apiKey: "hunter" },
        { client_secret: "hunter", scope: "all" },
        { smtp: [{ password: 123456, note: "hunter" }] },
        { auth: ["bot", "hunter"] },
        { anything: "${login}" },
        { tokens: { prod: "hunter2a8f3k29" } },
        { dsn: "postgres://bot:hunter@db/x" },
        { connection: "Server=db;Pwd=hunter" },
      ].map((config) => ({ ...OWN, config })),
      { ...OWN, config_file: "config.yaml" },
      ...["assigned.py", "header.py", "token.py"].map((module_path) => ({ ...OWN, module_path })),
    ]
  ) {
    project.write({ "lhp.yaml": JSON.stringify({ test_reporting }) });
    const problems = await problemsOf(project);
    match(problems, /holds a credential.*\$\{secret:scope\/key\}/, JSON.stringify(test_reporting));
    doesNotMatch(problems, /hunter/);
  }
  // Nor does another fault on its line show it.
  const misspelt = { provider: "webhok", config: { headers: { Authorization: "hunter" } } };
  project.write({ "lhp.yaml": JSON.stringify({ test_reporting: misspelt }) });
  doesNotMatch(await problemsOf(project), /hunter/);
});

Deno.test("secrets, and settings that only resemble credentials, are accepted", async () => {
  using project = new Project({
    ...TESTS,
    "substitutions/dev.yaml": { dev: { api_key: "${secret:s/k}", partition_key: "day" } },
    "provider.py": `SECRET_KEY = "ado-pat"
def publish(config, **_):
    token = dbutils.secrets.get(scope="qa", key="ado-pat")
    post("https://x/?token=" + token, {"Authorization": f"Bearer {token}", "b": "Bearer " + token})
    raise ValueError("Invalid token: expired")
`,
  });
  const headers = {
    Authorization: "Bearer ${secret:s/k}",
    "X-Api-Key": "${api_key}",
    "Idempotency-Key": "nightly",
    "X-Tenant-Id": "0123456789abcdef0123456789abcdef",
  };
  const config = {
    headers,
    secret_scope: "qa",
    secret_key: "ado-pat",
    project_key: "DQ",
    key: "${partition_key}",
    author: "data-team",
    auth_type: "basic",
    auth: ["bot", "${secret:s/k}"],
    use_token: true,
    token_url: "https://example.com/oauth2/v2.0/token",
    colours: { pass: "green" },
    dsn: "postgres://bot:${secret:s/k}@db/x",
    folder: "abfss://results@lake.dfs.core.windows.net/qa",
    title: "Basic checks",
  };
  const url = "https://example.com/a?team=qa&sig=${secret:s/k}";
  for (const test_reporting of [{ ...WEBHOOK, config: { url, headers } }, { ...OWN, config }]) {
    project.write({ "lhp.yaml": { test_reporting } });
    equal(await problemsOf(project), "");
  }
});
