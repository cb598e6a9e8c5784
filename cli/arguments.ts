// The commands, their options and their help.
import { parseArgs } from "node:util";
import { quoted, suggestion } from "../dsl/source/diagnostic.ts";

/** A fault in the command line itself. */
export class UsageError extends Error {}

interface Option {
  readonly type: "string" | "boolean";
  readonly short?: string;
  readonly multiple?: boolean;
  /** What the help calls the value. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly help: string;
}

const OPTIONS = {
  project: { type: "string", value: "DIR", help: "The project. Default: the nearest one upward." },
  env: { type: "string", short: "e", value: "NAME", help: "The environment. Default: dev." },
  "include-tests": {
    type: "boolean",
    help: "Validate and generate the tests. Without it they are held back.",
  },
  pipeline: {
    type: "string",
    short: "p",
    multiple: true,
    value: "NAME",
    help: "Only this pipeline. May be repeated.",
  },
  strict: { type: "boolean", help: "Treat warnings as errors." },
  output: { type: "string", short: "o", value: "PATH", help: "Where to write." },
  check: { type: "boolean", help: "Write nothing: show the diff, and exit 1 if there is one." },
  watch: { type: "boolean", help: "Start again whenever a file changes." },
  select: {
    type: "string",
    multiple: true,
    value: "PATTERN",
    help: "Only tests with this name or tag: orders_*, tag:gate.",
  },
  exclude: {
    type: "string",
    multiple: true,
    value: "PATTERN",
    help: "Leave out tests with this name or tag.",
  },
  data: { type: "string", value: "DIR", help: "The sample data. Default: the project's data/." },
  engine: {
    type: "string",
    choices: ["duckdb", "spark"],
    help: "What runs the tests. Default: duckdb.",
  },
  remote: {
    type: "string",
    value: "sc://…",
    help: "Run on real tables, through this Spark Connect server.",
  },
  format: { type: "string", choices: ["text", "json", "junit", "html"], help: "Default: text." },
  help: { type: "boolean", short: "h", help: "Show this help." },
} as const satisfies Record<string, Option>;

type Name = keyof typeof OPTIONS;
type ValueOf<O> = O extends { type: "boolean" } ? boolean
  : O extends { multiple: true } ? string[]
  : O extends { choices: readonly (infer Choice)[] } ? Choice
  : string;

export type Arguments = { readonly [N in Name]?: ValueOf<typeof OPTIONS[N]> } & {
  readonly operand?: string;
};

export interface Command {
  readonly summary: string;
  readonly operand?: string;
  /** Each option, with what differs for this command. */
  readonly options: Partial<Record<Name, Partial<Option>>>;
  /** Imports the command only when it is chosen. `execute` gives the exit code. */
  load(): Promise<{ execute(args: Arguments): number | Promise<number> }>;
}

/** Deno reads every module behind a literal import at start-up, and the engines have many. */
function importUnseen(path: string): ReturnType<Command["load"]> {
  return import(new URL(path, import.meta.url).href);
}

const loading = { project: {}, env: {}, pipeline: {}, strict: {} };
const selecting = {
  select: {},
  exclude: {},
  "include-tests": { help: "Has no effect: tests are always included." },
};

export const COMMANDS: Record<string, Command> = {
  generate: {
    summary: "Write the tests as Lakeflow Python.",
    options: {
      "include-tests": {},
      ...loading,
      output: { value: "DIR", help: "The output folder. Default: the project's generated/<env>/." },
      check: {},
      watch: {},
    },
    load: () => import("./commands/generate.ts"),
  },
  validate: {
    summary: "Check the project as generate does, and write nothing.",
    options: { "include-tests": {}, ...loading },
    load: () => import("./commands/validate.ts"),
  },
  run: {
    summary: "Run the tests on sample data, or on real tables through Spark Connect.",
    options: {
      ...loading,
      ...selecting,
      data: {},
      engine: {},
      remote: {},
      format: {},
      output: {
        value: "FILE",
        help: "Write the --format report there, and show the text as well.",
      },
      watch: {},
    },
    load: () => importUnseen("./commands/run.ts"),
  },
  list: {
    summary: "Show each test with its type, source, action and place.",
    options: { ...loading, ...selecting, format: { choices: ["text", "json"] } },
    load: () => import("./commands/list.ts"),
  },
  init: {
    summary: "Start a project in DIR, or in the working folder.",
    operand: "[DIR]",
    options: { project: { help: "The same as DIR." } },
    load: () => import("./commands/init.ts"),
  },
  convert: {
    summary: "Print a YAML flowgroup file as TypeScript, or the reverse.",
    operand: "FILE",
    options: {
      project: { help: "Where to look for FILE after the working folder." },
      output: { value: "FILE", help: "Write to this new file." },
    },
    load: () => import("./commands/convert.ts"),
  },
  infer: {
    summary: "Write typed table handles and suggested tests from the sample data.",
    options: {
      project: {},
      data: {},
      output: { value: "DIR", help: "Default: the project's pipelines/." },
    },
    load: () => importUnseen("./commands/infer.ts"),
  },
  schema: {
    summary: "Print the JSON Schema of flowgroup files, for editors.",
    options: { project: { help: "Has no effect: the schema is the same for every project." } },
    load: () => import("./commands/schema.ts"),
  },
};

function optionsOf(command: Command): Record<string, Option> {
  const entries = Object.entries({ ...command.options, help: {} });
  return Object.fromEntries(
    entries.map(([name, own]) => [name, { ...OPTIONS[name as Name], ...own }]),
  );
}

export function parseArguments(command: Command, args: string[]): Arguments {
  const options = optionsOf(command);
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const flags = Object.keys(options).map((name) => `--${name}`);
    if (!Object.hasOwn(options, name)) {
      throw new UsageError(`Unknown option ${rawName}. ${suggestion(rawName, flags)}`);
    }
    const { type, choices } = options[name];
    if (type === "boolean") {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    } else if (!value || (!inlineValue && value.startsWith("-"))) {
      throw new UsageError(`${rawName} needs a value.`);
    } else if (choices && !choices.includes(value)) {
      throw new UsageError(
        `${rawName} must be one of ${choices.join(", ")}, not ${quoted(value)}.`,
      );
    }
  }
  const extra = positionals.at(command.operand ? 1 : 0);
  if (extra !== undefined) throw new UsageError(`Unexpected argument ${quoted(extra)}.`);
  return { ...values, operand: positionals[0] };
}

export function commandHelp(name: string): string[][] {
  return Object.entries(optionsOf(COMMANDS[name])).map((
    [name, { short, value, choices, help }],
  ) => [
    `  ${short ? `-${short},` : "   "} --${name} ${value ?? choices?.join("|") ?? ""}`,
    help,
  ]);
}
