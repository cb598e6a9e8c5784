import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { CLI, deno, group, Project, succeeded, task, unique } from "../support/project.ts";

const FILES = {
  "data/orders.csv": 'id,note\n1,<script>&\x1b[2J\n1,"b"\n2,\n',
  "pipelines/a.yaml": group([
    unique("clean", { columns: ["note"] }),
    unique("tolerated", { max_violations: 1 }),
    unique("warned", { max_violations: 1, warn_above: 0 }),
    unique("absent", { source: "nowhere" }),
    unique('failed <"&>'),
  ]),
};

Deno.test("the example runs, and shows its planted fault", async () => {
  const { out } = succeeded(await task(["run"]));
  match(out, /! orders_have_a_customer {2}1 violation.*\n +order_id +customer_id.*\n +1004 +9 /);
  match(out, /17 passed · 1 warned · 0 failed · 0 errors/);
});

Deno.test("one broken test stops no other, and only fail and error exit 1", async () => {
  using project = new Project(FILES);
  const { code, out } = await project.task("run", "--format", "json");
  equal(code, 1);
  deepEqual(
    JSON.parse(out).tests.map(({ status, violations }) => [status, violations]),
    [["pass", 0], ["pass", 1], ["fail", 1], ["error", null], ["fail", 1]],
  );
  for (
    const [name, code] of [["tolerated", 0], ["warned", 0], ["absent", 1], ["failed*", 1], [
      "nothing",
      1,
    ]]
  ) {
    equal((await project.task("run", "--select", name)).code, code, name);
  }
});

Deno.test("every report keeps users' text as text", async () => {
  using project = new Project(FILES);
  const text = await project.task("run", "--format", "html", "-o", project.path("out/report.html"));
  equal(text.out.includes("\x1b"), false);
  match(text.out, /2 passed · 1 warned · 1 failed · 1 error/);

  const html = project.read("out/report.html");
  doesNotMatch(html, /<script|https?:/);
  match(html, /<td>&#60;script&#62;&#38;\ufffd\[2J<\/td>/);
  deepEqual(html.match(/(?<=<section class=")\w+/g), ["fail", "error", "warn", "pass", "pass"]);

  const junit = (await project.task("run", "--format", "junit")).out;
  match(junit, /<testsuites name="plumbline" tests="5" failures="2" errors="1"/);
  match(
    junit,
    /<testcase name="failed &#60;&#34;&#38;&#62;" classname="p.f" [^>]*><failure type="fail"/,
  );
});

Deno.test("a missing Python gets the install command", async () => {
  using project = new Project(FILES);
  const env = { PYSPARK_PYTHON: project.path("no-python") };
  const { code, err } = await deno([...CLI, "run", "--engine", "spark"], {
    cwd: project.root,
    env,
  });
  equal(code, 1);
  match(err, /pip install 'pyspark/);
});
