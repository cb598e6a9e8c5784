import { dirname, join } from "node:path";
import { filesUnder } from "../../project/files.ts";
import manifest from "../../deno.json" with { type: "json" };
import { deepEqual, doesNotMatch, ok } from "../support/assert.ts";
import { REPOSITORY } from "../support/project.ts";

const MAY_IMPORT = {
  dsl: [],
  generators: ["dsl"],
  project: ["dsl"],
  runner: ["dsl", "generators"],
  cli: ["dsl", "generators", "project", "runner", "deno.json"],
};

const modules = Object.keys(MAY_IMPORT).flatMap((folder) => filesUnder(REPOSITORY, folder))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => {
    const code = Deno.readTextFileSync(join(REPOSITORY, file)).replace(/^\s*(\/?\*|\/\/).*$/gm, "");
    return {
      file,
      folder: file.split("/")[0],
      code,
      imports: code.match(/(?<=from "|import\(")[^"]+/g) ?? [],
    };
  });

Deno.test("imports run one way", () => {
  for (const { file, folder, imports } of modules) {
    for (const specifier of imports.filter((each) => each.startsWith("."))) {
      const target = join(dirname(file), specifier).split(/[\\/]/)[0];
      ok(target === folder || MAY_IMPORT[folder].includes(target), `${file} imports ${specifier}`);
    }
  }
});

Deno.test("dsl and generators do no I/O", () => {
  for (
    const { file, code } of modules.filter(({ folder }) => ["dsl", "generators"].includes(folder))
  ) {
    doesNotMatch(code, /\bDeno\.|"node:(?!crypto)|\bfetch\(/, file);
  }
});

Deno.test("each library is imported in one module", () => {
  const libraries = modules.flatMap(({ imports }) =>
    imports.filter((each) => each.startsWith("npm:"))
  );
  deepEqual(libraries, [...new Set(libraries)]);
});

/** What a module loads before it runs. */
function findStaticImports({ file, code }) {
  return [...code.matchAll(/^(?:import|export) [^;"]*"([^"]+)"( with \{ type: "text" \})?;/gm)]
    .filter(([, specifier]) => /^\.|^npm:/.test(specifier))
    .map(([, specifier, isText]) => ({
      target: specifier.startsWith(".") ? join(dirname(file), specifier) : specifier,
      isText,
    }));
}

const graph = new Map(modules.map((each) => [each.file, findStaticImports(each)]));
const staticImports = (file) => graph.get(file) ?? [];

function reachedFrom(entry) {
  const reached = new Set([join(entry)]);
  for (const file of reached) staticImports(file).forEach(({ target }) => reached.add(target));
  return [...reached];
}

Deno.test("no export reaches a text import statically, which JSR refuses", () => {
  const hasText = (file) => staticImports(file).some(({ isText }) => isText);
  ok(modules.some(({ file }) => hasText(file)));
  for (const entry of Object.values(manifest.exports)) {
    deepEqual(reachedFrom(entry).filter(hasText), [], entry);
  }
});

Deno.test("neither the library nor generate loads an engine", () => {
  for (const entry of ["mod.ts", "cli/main.ts", "cli/commands/generate.ts"]) {
    doesNotMatch(reachedFrom(entry).join(), /npm:(@duckdb|dax)/, entry);
  }
});

Deno.test("no module imports itself by way of others", () => {
  const circular = modules.map(({ file }) => file).filter((file) =>
    staticImports(file).some(({ target }) => reachedFrom(target).includes(file))
  );
  deepEqual(circular, []);
});
