// dbt's Jinja. It runs in WebAssembly with no loader, and can call only the functions given here.
import { childOf, isMapping, mapStrings } from "../../../dsl/source/located.ts";
import { sqlString } from "../../../dsl/sql/text.ts";
import { JinjaEnvironment } from "../../lhp/jinja.ts";
import { skip } from "../findings.ts";
import { fieldsIn, type Surroundings } from "./project.ts";

const MAX_LENGTH = 1_000_000;
const MAX_VARIABLE_DEPTH = 10;

type Functions = Readonly<Record<string, (...args: unknown[]) => unknown>>;

const ONE_EXPRESSION = /^\s*\{\{-?((?:(?!\}\}).)*?)-?\}\}\s*$/s;
const PRINTED_VARIABLE = /\{\{-?\s*var\([^()]*\)(?=\s*-?\}\})/g;

export class Jinja {
  private depth = 0;

  /** A function receives its keyword arguments as a last mapping. */
  constructor(
    private readonly project: Surroundings,
    private readonly packageName: string,
    private readonly functions: Functions = {},
  ) {}

  /** `value` with each text in it rendered. A text that is one expression keeps its type. */
  value(value: unknown): unknown {
    return mapStrings(value, (text) => {
      const [, expression] = text.match(ONE_EXPRESSION) ?? [];
      if (expression === undefined) return this.text(text);
      return plain(this.run((jinja, context) => jinja.evalExpr(expression, context)));
    });
  }

  text(template: string): string {
    if (!/\{[{%#]/.test(template)) return template;
    const source = template.replace(PRINTED_VARIABLE, "$& | python");
    const text = this.run((jinja, context) => jinja.renderStr(source, context));
    return text.length <= MAX_LENGTH ? text : skip("Its Jinja gives more than 1 MB of text.");
  }

  flag(value: unknown): boolean {
    const text = String(this.value(value)).trim().toLowerCase();
    return /^(true|false)$/.test(text) ? text === "true" : skip(`"${text}" is not true or false.`);
  }

  private variable(name: unknown, ...fallback: unknown[]): unknown {
    const { settings } = this.project;
    if (settings.length === 0) {
      skip(`A manifest does not hold var("${name}"). Import the project's folder.`);
    }
    const value = settings
      .filter((each, index) => index === 0 || each.name === this.packageName)
      .flatMap(({ vars }) => [childOf(vars, this.packageName), vars])
      .map((scope) => childOf(scope, String(name)))
      .find((each) => each !== undefined);
    if (value === undefined) {
      if (fallback.length === 0) skip(`var("${name}") has no value in dbt_project.yml.`);
      return defaultOf(fallback[0]);
    }
    try {
      if (++this.depth > MAX_VARIABLE_DEPTH) skip(`var("${name}") refers to itself.`);
      return typeof value === "string" ? this.value(value) : value;
    } finally {
      this.depth--;
    }
  }

  /** An exception that crosses the library breaks it, so a function's is thrown afterwards. */
  private run<T>(step: (jinja: JinjaEnvironment, context: object) => T): T {
    const jinja = new JinjaEnvironment();
    jinja.enablePyCompat();
    jinja.undefinedBehavior = "strict";
    jinja.fuel = 100_000;
    for (const marker of ["as_bool", "as_number", "as_native", "as_text"]) {
      jinja.addFilter(marker, (value: unknown) => value);
    }
    jinja.addFilter("python", (value: unknown) => Array.isArray(value) ? printed(value) : value);

    const failures: unknown[] = [];
    const functions: Functions = {
      var: (name, ...fallback) => this.variable(name, ...fallback),
      // The real environment may hold secrets, and is not the one that the tests will run in.
      env_var: (name, ...fallback) =>
        fallback.length > 0 ? defaultOf(fallback[0]) : skip(`It needs env_var("${name}").`),
      ...this.functions,
    };
    for (const [name, call] of Object.entries(functions)) {
      jinja.addGlobal(name, (...args: unknown[]) => {
        try {
          return call(...args.map(plain));
        } catch (error) {
          failures.push(error);
          return "";
        }
      });
    }
    let result: T;
    try {
      result = step(jinja, { target: this.project.target, execute: true });
      jinja.free();
    } catch (error) {
      if (failures.length > 0) throw failures[0];
      const [message] = (error as Error).message.split(/ \(in <|\n/);
      const [, macro] = message.match(/^unknown (?:function: (\w+)|method: .* named (\w+))/)
        ?.filter(Boolean) ?? [];
      return skip(macro ? `Its Jinja calls ${macro}().` : `Its Jinja needs dbt: ${message}.`);
    }
    if (failures.length > 0) throw failures[0];
    return result;
  }
}

function defaultOf(argument: unknown): unknown {
  return "default" in fieldsIn(argument) ? fieldsIn(argument).default : argument;
}

function plain(value: unknown): unknown {
  if (value instanceof Map) return plain(Object.fromEntries(value));
  if (Array.isArray(value)) return value.map(plain);
  if (!isMapping(value)) return value ?? null;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]));
}

/** As Python prints it. */
export function printed(value: unknown): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (!Array.isArray(value)) return String(value ?? "None");
  const items = value.map((item) => typeof item === "string" ? sqlString(item) : printed(item));
  return `[${items.join(", ")}]`;
}
