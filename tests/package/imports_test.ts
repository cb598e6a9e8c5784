import { dirname, join } from "node:path";
import { filesUnder } from "../../project/files.ts";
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
    doesNotMatch(code, /\bDeno\.|"node:|\bfetch\(/, file);
  }
});

Deno.test("each library is imported in one module", () => {
  const libraries = modules.flatMap(({ imports }) =>
    imports.filter((each) => each.startsWith("npm:"))
  );
  deepEqual(libraries, [...new Set(libraries)]);
});
