// Runs one command line, and turns whatever goes wrong into a message and an exit code.
import manifest from "../deno.json" with { type: "json" };
import { DefinitionError, plural, unknown } from "../dsl/source/diagnostic.ts";
import { redacted } from "../runner/secrets.ts";
import { type Command, optionRows, parseArguments, UsageError } from "./arguments.ts";
import { aligned } from "./terminal.ts";
import { importUnseen } from "./unseen.ts";

/** Each is the default export of its module in `commands/`. */
const SUMMARIES: Record<string, string> = {
  generate: "Write the tests as Lakeflow Python.",
  validate: "Check the project as generate does, and write nothing.",
  run: "Run the tests on sample data or on real tables.",
  list: "Show each test with its rule, source and place.",
  init: "Start a project.",
  import: "Turn dbt tests or ODCS contracts into flowgroups.",
  convert: "Print a YAML flowgroup file as TypeScript, or the reverse.",
  infer: "Write table declarations and suggested tests from the data.",
  schema: "Print the JSON Schema of flowgroup files, for editors.",
};

export async function dispatch(commandLine: readonly string[]): Promise<number> {
  try {
    const [name, ...args] = commandLine[0] === "help"
      ? [...commandLine.slice(1), "--help"]
      : commandLine;
    if (name === undefined) throw new UsageError("No command given.");
    // A project's tasks put it after a command.
    if (commandLine.includes("--version")) return print([manifest.version]);
    if (isHelp(name)) {
      const rows = Object.entries({ ...SUMMARIES, "--version": "Show the version." })
        .map(([name, summary]) => [`  ${name}`, summary]);
      return printHelp(["<command>"], "Data tests as code for Databricks Lakeflow.", rows);
    }
    if (!Object.hasOwn(SUMMARIES, name)) {
      throw new UsageError(unknown("command", name, Object.keys(SUMMARIES)));
    }
    const command = await loadCommand(name);
    if (args.some(isHelp)) {
      const usage = [name, ...command.operands ?? []];
      return printHelp(usage, SUMMARIES[name], optionRows(command.options));
    }
    const [options, ...operands] = parseArguments(command, args);
    if (!options.watch) return await command.execute(options, ...operands);
    const { watch } = await importUnseen<typeof import("./watch.ts")>("./watch.ts");
    return await watch(commandLine, options);
  } catch (error) {
    return explain(error);
  }
}

export async function loadCommand(name: string): Promise<Command> {
  // In sight, so that `deno install` fetches all that `generate` needs and `schema` needs no leave
  // to read files.
  if (name === "generate") return (await import("./commands/generate.ts")).default;
  if (name === "schema") return (await import("./commands/schema.ts")).default;
  return (await importUnseen<{ default: Command }>(`./commands/${name}.ts`)).default;
}

function isHelp(word: string): boolean {
  return word === "--help" || word === "-h";
}

function printHelp(usage: string[], summary: string, rows: string[][]): number {
  return print([
    `Usage: plumbline ${usage.join(" ")} [options]`,
    "",
    summary,
    "",
    ...aligned(rows),
  ]);
}

function print(lines: string[]): number {
  console.log(lines.join("\n"));
  return 0;
}

function explain(error: unknown): number {
  if (error instanceof UsageError) {
    console.error(`error: ${redacted(error.message).trimEnd()}\nSee --help.`);
    return 2;
  }
  if (error instanceof DefinitionError) {
    const errors = error.diagnostics.filter(({ severity }) => severity === "error");
    console.error(
      errors.length > 1 ? `${error.message}\n${plural(errors.length, "error")}` : error.message,
    );
    return 1;
  }
  if (
    error instanceof Deno.errors.NotCapable ||
    (error instanceof Error && /\(os error \d+\)/.test(error.message))
  ) {
    console.error(`error: ${error.message}`);
    return 1;
  }
  console.error("This is a bug in Plumbline. Please report it with the text below.\n", error);
  return 3;
}
