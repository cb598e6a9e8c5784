// Runs one command line, and turns whatever goes wrong into a message and an exit code.
import { DefinitionError, plural, quoted, suggestion } from "../dsl/source/diagnostic.ts";
import { commandHelp, COMMANDS, parseArguments, UsageError } from "./arguments.ts";
import { aligned } from "./terminal.ts";

export async function dispatch([name, ...rest]: readonly string[]): Promise<number> {
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  try {
    if (["--help", "-h", "help"].includes(name)) {
      const commands = Object.entries(COMMANDS).map((
        [name, { summary }],
      ) => [`  ${name}`, summary]);
      return printHelp("<command>", "Data tests as code for Databricks Lakeflow.", commands);
    }
    if (!command) {
      const hint = suggestion(
        name ?? "",
        Object.keys(COMMANDS),
        `Use one of ${Object.keys(COMMANDS).join(", ")}.`,
      );
      throw new UsageError(
        `${name === undefined ? "No command given" : `Unknown command ${quoted(name)}`}. ${hint}`,
      );
    }
    const args = parseArguments(command, rest);
    if (args.help) {
      return printHelp(
        `${name} ${command.operand ?? ""}`.trim(),
        command.summary,
        commandHelp(name),
      );
    }
    if (args.watch) return await (await import("./watch.ts")).watch([name, ...rest], args);
    return await (await command.load()).execute(args);
  } catch (error) {
    return explain(error);
  }
}

function printHelp(usage: string, summary: string, rows: string[][]): number {
  console.log(
    [`Usage: plumbline ${usage} [options]`, "", summary, "", ...aligned(rows)].join("\n"),
  );
  return 0;
}

function explain(error: unknown): number {
  if (error instanceof UsageError) {
    console.error(`error: ${error.message.trimEnd()}\nSee --help.`);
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
