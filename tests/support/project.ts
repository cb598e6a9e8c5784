// Temporary projects, and the command line as a user runs it.
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { filesUnder } from "../../project/files.ts";
import { equal } from "./assert.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

export function spawn(program, args, options = {}) {
  const env = { NO_COLOR: "1", ...options.env };
  return new Deno.Command(program, { args, stdout: "piped", stderr: "piped", ...options, env })
    .spawn();
}

export async function exec(program, args, options) {
  const { code, stdout, stderr } = await spawn(program, args, options).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  return { code, out, err };
}

export function deno(args, options) {
  return exec(Deno.execPath(), args, options);
}

/** Goes through the repository's tasks, so that their permissions are tested too. */
export function task(args, options) {
  return deno(["task", "--quiet", ...args], { cwd: REPOSITORY, ...options });
}

/** The arguments with which Deno starts the command line directly. */
export const CLI = [
  "run",
  "--quiet",
  "-A",
  `--config=${join(REPOSITORY, "deno.json")}`,
  join(REPOSITORY, "cli/main.ts"),
];

export function succeeded(result) {
  equal(result.code, 0, result.out + result.err);
  return result;
}

export class Project {
  root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "plumbline test é " }));

  /** A file that is neither text nor bytes is written as JSON, which is YAML too. */
  constructor(files = {}) {
    this.write(files);
  }

  path(...parts) {
    return join(this.root, ...parts);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.path(file)), { recursive: true });
      if (content instanceof Uint8Array) Deno.writeFileSync(this.path(file), content);
      else {Deno.writeTextFileSync(
          this.path(file),
          typeof content === "string" ? content : JSON.stringify(content, null, 1),
        );}
    }
  }

  read(file) {
    return Deno.readTextFileSync(this.path(file));
  }

  /** The text of every file beneath `folder`, by its path within it. */
  files(folder = "generated/dev") {
    return Object.fromEntries(
      filesUnder(this.path(folder), "").map((file) => [file, this.read(join(folder, file))]),
    );
  }

  task(command, ...args) {
    return task([command, "--project", this.root, ...args]);
  }

  generate(...args) {
    return this.task("generate", "--include-tests", ...args);
  }

  async list(...args) {
    return JSON.parse(succeeded(await this.task("list", "--format", "json", ...args)).out).tests;
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.root, { recursive: true });
  }
}

export function unique(name, fields = {}) {
  return {
    name,
    type: "test",
    test_type: "uniqueness",
    source: "orders",
    columns: ["id"],
    ...fields,
  };
}

export function group(actions, fields = {}) {
  return { pipeline: "p", flowgroup: "f", actions, ...fields };
}
