import { loadProject } from "../../project/load.ts";
import { deepEqual, equal, match } from "../support/assert.ts";
import { group, Project, unique } from "../support/project.ts";

const YAML = `pipeline: p\nflowgroup: lost\nactions:\n  - ${JSON.stringify(unique("lost"))}\n`;
const IMPORT = 'import { column, flowgroup, notEmpty, table } from "@plumbline/plumbline";\n';

const made = (name) =>
  `flowgroup({ pipeline: "p", flowgroup: "${name}", actions: [notEmpty({ source: "${name}" })] })`;

/** The project, or its problems by file. */
async function load(files, prepare = () => {}) {
  using project = new Project({ "pipelines/a.yaml": group([unique("key")]), ...files });
  prepare(project);
  try {
    return await loadProject({ root: project.root, env: "dev", includeTests: true });
  } catch (error) {
    return Object.fromEntries(error.diagnostics.map(({ place, message }) => [place.file, message]));
  }
}

Deno.test("a flowgroup in a file that is not read is refused", async () => {
  const files = {
    "pipelines/b.yaml.txt": YAML,
    "pipelines/c.json": group([unique("lost")]),
    "pipelines/d": "pipeline: p\nflowgroup: d\ntables:\n  - {name: t, key: id}",
    "pipelines/e.yaml.bak": YAML,
    "pipelines/f.js": `${IMPORT}export default ${made("f")};`,
    "pipelines/g.mts": `${IMPORT}export default [${made("g")}];`,
    "pipelines/_h.ts": `${IMPORT}export const h = ${made("h")};`,
    "pipelines/i.ts.txt": `${IMPORT}export default ${made("i")};`,
    "orders.yaml": YAML,
    "pipeline/silver/j.yml": YAML,
    "templates/k.yaml": YAML,
    "blueprints/l.yaml": YAML,
    "tests/m.ts": `${IMPORT}export default ${made("m")};`,
  };
  const problems = await load(files);
  deepEqual(Object.keys(problems).sort(), Object.keys(files).sort());
  for (const message of Object.values(problems)) match(message, /would never run/);
});

Deno.test("notes, backups, other projects and what is set aside are left alone", async () => {
  const { flowgroups, warnings } = await load({
    "pipelines/README.md": YAML,
    "pipelines/a.yaml~": YAML,
    "pipelines/a.yaml.orig": YAML,
    "pipelines/.a.yaml.swp": YAML,
    "pipelines/schema.json": { tables: [] },
    "pipelines/empty.ts": "\n",
    "pipelines/z.TS": `${IMPORT}export default ${made("z")};`,
    "_parked/b.yaml": YAML,
    "other/pipelines/c.yaml": YAML,
    "report.json": group([unique("reported")]),
    "program.ts": `${IMPORT}export const own = ${made("own")}; throw new Error("was run");`,
    "shared/d.yaml": YAML,
  }, (project) => Deno.symlinkSync(project.path("shared"), project.path("pipelines/shared")));
  deepEqual([flowgroups.map(({ flowgroup }) => flowgroup), warnings], [["f", "lost", "z"], []]);
});

Deno.test("tests in a named export are refused, unless a default export runs them", async () => {
  const module = (name, rest) => `${IMPORT}${rest}\nexport default ${made(name)};`;
  const problems = await load({
    "pipelines/b.ts": module("b", `export const lost = ${made("lost")};`),
    "pipelines/c.ts": module("c", 'export const lost = [notEmpty({ source: "t" })];'),
    "pipelines/d.ts": module("d", `export const lost = { first: ${made("lost")} };`),
    "pipelines/f.ts": module(
      "tables",
      'export const lost = table("t", { id: column.int().key() });',
    ),
    "pipelines/g.ts": `${IMPORT}export const handle = table("h"), id = column.int().key();
export const used = table("t", { id });
export default flowgroup({ pipeline: "p", flowgroup: "g", tables: [used] });`,
    "pipelines/_library.ts": `${IMPORT}export const spare = notEmpty({ source: "t" });
export const base = ${made("base")};
export const make = () => ${made("made")};`,
    "pipelines/e.ts": `${IMPORT}import { base } from "./_library.ts";
export const names = ["a"], test = notEmpty({ source: "e" });
export const own = flowgroup({ ...base, actions: [...base.actions, test.onViolation("warn")] });
export default [own];`,
  });
  deepEqual(Object.keys(problems), [..."bcdf"].map((name) => `pipelines/${name}.ts`));
  for (const message of Object.values(problems)) match(message, /export "lost" .* would never run/);
});

const template = (filter, rest = "") =>
  `name: x
parameters: [{name: region}, {name: level, default: fail}]
actions: [${JSON.stringify(unique("t", { filter }))}]\n${rest}`;

Deno.test("nothing in a template, blueprint or substitution is dropped unsaid", async () => {
  const user = (parameters) => `pipeline: p\nflowgroup: g\nuse_template: x\n${parameters}`;
  for (
    const [text, parameters, cause] of [
      [template("region = '{{ region }}'"), "", /"region" has no value/],
      [template("{{ region }}"), "template_parameters: {region: }", /"region" has no value/],
      [template("region = '{{ region | upper }}'"), "", /"region" has no value/],
      [template("region = '{{ 'x' ~ region }}'"), "", /"region" has no value/],
      [template("region IN ('{{ region | join(\"', '\") }}')"), "", /"region" has no value/],
      [template("a"), "template_parameters: {levl: warn}", /Did you mean "level"/],
      [template("{{ region }}"), "template_parameters: {region: a, b}", /comma ends/],
      [template("a", `tests: [${JSON.stringify(unique("u"))}]`), "", /would never run/],
    ]
  ) {
    const problems = await load({ "templates/x.yaml": text, "pipelines/b.yaml": user(parameters) });
    match(String(Object.values(problems)), cause, text);
  }
  const optional = "{{ region | default('a') }} {% for a, b in [[1, 2]] %}{{ a ~ b }}{% endfor %}" +
    "{{ ' AND ' ~ region | upper if region else '' }} {{ level.upper() | replace('F', 'S') }}";
  const { flowgroups } = await load({
    "templates/x.yaml": template(optional),
    "pipelines/b.yaml": user(""),
  });
  equal(flowgroups[1].actions[0].filter, "a 12 SAIL");
  const instance = await load({
    "substitutions/dev.yaml": "dev:\n  live: ! deleted",
    "blueprints/x.yaml": {
      name: "x",
      parameters: [{ name: "keys" }],
      flowgroups: [group([unique("t", { columns: "%{keys}" })], { flowgroup: "g" })],
      actions: [unique("lost")],
    },
    "pipelines/b.yaml": "use_blueprint: x\nparameters:\n  keys: ! id",
  });
  match(instance["substitutions/dev.yaml"], /as a tag/);
  match(instance["pipelines/b.yaml"], /as a tag/);
  match(instance["blueprints/x.yaml"], /not inherited/);
});

Deno.test("templates and blueprints declare tables, and the nearest layout wins", async () => {
  const files = {
    "templates/x.yaml": `name: x
parameters: [{name: table}, {name: id}, {name: sizes, default: [0.50]}]
tables:
  - name: "{{ table }}"
    key: "[{{ id }}, day]"
    columns: {"{{ id }}": bigint, size: {values: "{{ sizes }}"}}`,
    "pipelines/b.yaml": group([], {
      flowgroup: "b",
      use_template: "x",
      template_parameters: { table: "parts", id: "no" },
    }),
    "blueprints/y.yaml": `name: y
parameters: [{name: table}]
flowgroups: [{pipeline: p, flowgroup: c, layout: Per_Test, tables: [{name: "%{table}", key: id}]}]`,
    "pipelines/c.yaml": "use_blueprint: y\nparameters: {table: shops}",
  };
  const { flowgroups: [a, b, c] } = await load(files);
  deepEqual([a.layout, b.layout, c.layout], [undefined, "per_table", "per_test"]);
  deepEqual(b.tables, [{
    name: "parts",
    key: ["no", "day"],
    columns: { no: "bigint", size: null },
  }]);
  deepEqual(b.actions.at(-1).values, [{ number: "0.50" }]);
  equal(c.actions[0].source, "shops");
  const { flowgroups } = await load({ ...files, "lhp.yaml": "layout: per_table" });
  deepEqual(flowgroups.map(({ layout }) => layout), ["per_table", "per_table", "per_test"]);
});
