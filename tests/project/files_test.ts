import { deepEqual, equal, match } from "../support/assert.ts";
import { group, Project, succeeded, unique } from "../support/project.ts";

const FLOWGROUP = `pipeline: p
flowgroup: f
x-shared: &shared {type: test, test_type: custom_sql}
actions:
  - <<: *shared
    name: café
    sql: |
      SELECT *
      FROM \${table}
`;

Deno.test("a file as people save it gives the same Python", async () => {
  using clean = new Project({
    "pipelines/a.yaml": FLOWGROUP,
    "substitutions/dev.yaml": "dev:\n  table: t\n",
  });
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  using saved = new Project({
    "pipelines/Année 1/my file.YML": windows(FLOWGROUP),
    "pipelines/Année 1/._my file.YML": new Uint8Array([0, 5, 22, 7, 255]),
    "pipelines/empty.yaml": "# nothing yet\n",
    "substitutions/dev.Yml": windows("dev:\n  table: t\n"),
  });
  Deno.symlinkSync(saved.path("pipelines"), saved.path("pipelines/Année 1/loop"));
  (await Promise.all([clean.generate(), saved.generate()])).forEach(succeeded);
  equal(
    saved.read("generated/dev/p/f.py"),
    clean.read("generated/dev/p/f.py").replace("a.yaml", "Année 1/my file.YML"),
  );
});

Deno.test("unreadable files and files past a limit are refused by name, all in one run", async () => {
  const laughs = Array.from(
    { length: 12 },
    (_, i) => `l${i + 1}: &l${i + 1} [${Array(9).fill(`*l${i}`)}]`,
  );
  const stairs = Array.from({ length: 200 }, (_, i) => `l${i + 1}: &l${i + 1} [*l${i}]`);
  const doubling = Object.fromEntries(
    Array.from({ length: 60 }, (_, i) => [`t${i}`, `\${t${i + 1}}\${t${i + 1}}`]),
  );
  const faults = {
    "aliases.yaml": [["l0: &l0 x", ...laughs].join("\n"), /limit of 64 MB/],
    "fence.yaml": ["```yaml\npipeline: p\n```", /Markdown fence/],
    "spaces.yaml": ["pipeline:\u00a0p\nflowgroup: f", /Line 1 has a no-break space/],
    "deep.yaml": ["[".repeat(3_000_000), /limit of 100 levels/],
    "large.yaml": ["#".repeat(33 * 2 ** 20), /limit of 32 MB/],
    "latin1.yaml": [new Uint8Array([0x61, 0x3a, 0x20, 0xe9]), /Save it as UTF-8/],
    "loop.yaml": ["a: &a [*a]", /refers to the value that holds it/],
    "stairs.yaml": [["l0: &l0 x", ...stairs].join("\n"), /limit of 100 levels/],
    "tabs.yaml": ["actions:\n\t- a", /not tabs/],
    "tokens.yaml": [group([unique("a", { description: "${t0}" })]), /limit of 1000000 characters/],
    "unquoted.yaml": ["source: [${a}.b, c]", /Put quotes/],
  };
  using project = new Project({ "substitutions/dev.yaml": { dev: { ...doubling, t60: "x" } } });
  for (const [name, [content]] of Object.entries(faults)) {
    project.write({ [`pipelines/${name}`]: content });
  }
  const { code, err } = await project.generate();
  equal(code, 1);
  for (const [name, [, cause]] of Object.entries(faults)) {
    match(err.split("\n").find((line) => line.startsWith(`pipelines/${name}:`)) ?? name, cause);
  }
  deepEqual(project.files(), {});
});
