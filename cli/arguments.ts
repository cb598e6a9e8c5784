// How a command declares its arguments. Node's own parser checks them: Commander, which loads
// Node's streams and file system, would add a sixth to the time of a small `generate`.
import { parseArgs } from "node:util";
import { quoted, suggestion } from "../dsl/source/diagnostic.ts";

/** A fault in the command line itself. */
export class UsageError extends Error {}

/** A switch, unless it has a `value` or `choices`. */
export interface Option {
  readonly short?: string;
  /** What the help calls the value. In brackets it may be left out, which gives "". */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly multiple?: boolean;
  readonly help: string;
}

type Options = Readonly<Record<string, Option>>;

type ValueOf<O> = O extends { choices: readonly (infer Choice)[] } ? Choice
  : O extends { value: string } ? string
  : boolean;

/** What was given for these options. */
export type Given<O> = {
  readonly [Name in keyof O]?: O[Name] extends { multiple: true } ? ValueOf<O[Name]>[]
    : ValueOf<O[Name]>;
};

export interface Command<O extends Options = Options> {
  /** As the help shows them: `FILE` is required, `[DIR]` is optional, and `FILE…` may repeat. */
  readonly operands?: readonly string[];
  readonly options: O;
  /** Gives the exit code. */
  execute(options: Given<O>, ...operands: string[]): number | Promise<number>;
}

export function command<const O extends Options>(declaration: Command<O>): Command<O> {
  return declaration;
}

export function parseArguments(
  { options, operands = [] }: Command,
  args: readonly string[],
): [Given<Options>, ...string[]] {
  const { values, positionals } = parseStrictly(options, args);
  for (const [name, all] of Object.entries(values)) {
    const { choices, value } = options[name];
    for (const given of [all].flat()) {
      if (given === "" && !isOptional(value)) throw new UsageError(`--${name} needs a value.`);
      if (choices && !choices.includes(given)) {
        throw new UsageError(
          `--${name} must be one of ${choices.join(", ")}, not ${quoted(given)}.`,
        );
      }
    }
  }
  const [missing, extra] = [operands.at(positionals.length), positionals.at(operands.length)];
  if (missing && !isOptional(missing)) throw new UsageError(`${missing} is missing.`);
  if (extra !== undefined && !operands.at(-1)?.includes("…")) {
    throw new UsageError(`Unexpected argument ${quoted(extra)}.`);
  }
  return [values as Given<Options>, ...positionals];
}

function parseStrictly(
  options: Options,
  args: readonly string[],
): { values: object; positionals: string[] } {
  const types = Object.entries(options).map(([name, option]) => [
    name,
    { ...option, type: option.value || option.choices ? "string" : "boolean" },
  ]);
  const lacksOptionalValue = (word: string, next = "-"): boolean =>
    word.startsWith("--") && isOptional(options[word.slice(2)]?.value) && next.startsWith("-");
  try {
    return parseArgs({
      args: args.map((word, i) => lacksOptionalValue(word, args[i + 1]) ? `${word}=` : word),
      options: Object.fromEntries(types),
      allowPositionals: true,
    });
  } catch (error) {
    const { message } = error as Error;
    const unknown = message.match(/^Unknown option '(.*?)'/)?.[1];
    const flags = Object.keys(options).map((name) => `--${name}`);
    throw new UsageError(
      unknown ? `Unknown option ${unknown}. ${suggestion(unknown, flags)}` : message,
    );
  }
}

function isOptional(placeholder?: string): boolean {
  return placeholder?.startsWith("[") ?? false;
}

/** The help's two columns. */
export function optionRows(options: Options): string[][] {
  return Object.entries(options).map(([name, { short, value, choices, help }]) => [
    `  ${short ? `-${short},` : "   "} --${name} ${value ?? choices?.join("|") ?? ""}`,
    help,
  ]);
}
