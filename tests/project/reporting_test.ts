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

Deno.test("reporting settings are validated by validate and generate alike", async () => {
  using project = new Project({ ...TESTS, "leaky.py": 'def publish(): return "${secret:s/k}"' });
  const own = { module_path: "provider.py", function_name: "publish" };
  for (
    const [test_reporting, cause] of [
      [{ provider: "webhok" }, /Did you mean "webhook"/],
      [{ provider: "webhook" }, /"url" is missing/],
      [{ ...WEBHOOK, ...own }, /not both/],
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
      [
        { provider: "azure_devops", config: { ...AZURE, token: "plain" } },
        /stays out of the generated file/,
      ],
      [{ ...own, function_name: "publsh" }, /Did you mean "publish"/],
      [{ ...own, module_path: "absent.py" }, /absent.py.*no such file/],
      [{ ...own, module_path: "leaky.py" }, /cannot hold the secret/],
      [{ ...own, config_file: "absent.yaml" }, /absent.yaml.*no such file/],
      [{ ...own, confg: { a: 1 } }, /Did you mean "config"/],
    ]
  ) {
    project.write({ "lhp.yaml": { test_reporting } });
    const [validated, generated] = await Promise.all([
      project.task("validate", "--include-tests"),
      project.generate(),
    ]);
    deepEqual(validated, generated);
    equal(generated.code, 1, JSON.stringify(test_reporting));
    match(generated.err, cause);
  }
});
