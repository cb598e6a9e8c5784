import { quoted, suggestion } from "../source/diagnostic.ts";
import { childOf, isScalar } from "../source/located.ts";
import { sparkName } from "../sql/names.ts";

const MAX_LENGTH = 1_000_000;
const MAX_DEPTH = 100;

/** Text with its references replaced, or left in place with the reason why. */
export interface Expansion {
  readonly text: string;
  readonly problem?: string;
  /** The first reference with a problem, as written. */
  readonly culprit?: string;
}

/** Named values that may refer to each other. Each is resolved once, on first use. */
abstract class Scope {
  protected abstract readonly kind: string;
  private readonly resolved = new Map<string, Expansion>();
  private readonly byReference = new Map<string, Expansion>();
  private readonly resolving: string[] = [];

  constructor(
    protected readonly values: Readonly<Record<string, unknown>>,
    /** Where a missing value should be defined. */
    protected readonly home: string,
  ) {}

  abstract expand(text: string): Expansion;

  /** Replaces each match of `pattern`. A project has few references, in many places. */
  protected replace(
    text: string,
    pattern: RegExp,
    expandMatch: (match: string) => Expansion,
  ): Expansion {
    let problems: Set<string> | undefined;
    let culprit: string | undefined;
    let added = 0;
    const result = text.replace(pattern, (match) => {
      const expansion = this.byReference.get(match) ?? expandMatch(match);
      const { text, problem } = expansion;
      if (!problem) this.byReference.set(match, expansion);
      if (!problem && (added += text.length) <= MAX_LENGTH) return text;
      const tooLong = `The ${this.kind}s here expand past the limit of ${MAX_LENGTH} characters.`;
      (problems ??= new Set()).add(problem ?? tooLong);
      culprit ??= match;
      return match;
    });
    return { text: result, problem: problems && [...problems].slice(0, 5).join(" "), culprit };
  }

  protected defines(name: string): boolean {
    return (childOf(this.values, name) ?? undefined) !== undefined;
  }

  protected lookUp(name: string, written: string): Expansion {
    const known = this.resolved.get(name);
    if (known) return known;
    const problem = this.problemWith(name, written);
    if (problem) return { text: written, problem };
    this.resolving.push(name);
    const expansion = this.expand(String(this.values[name]));
    this.resolving.pop();
    this.resolved.set(name, expansion);
    return expansion;
  }

  private problemWith(name: string, written: string): string | undefined {
    const { kind, resolving } = this;
    if (!this.defines(name)) {
      const others = Object.keys(this.values).filter((other) => other !== name);
      const within = resolving.length > 0 ? ` in the value of "${resolving.at(-1)}"` : "";
      const hint = suggestion(name, others, `Give it a value in ${this.home}.`);
      return `Unknown ${kind} ${written}${within}. ${hint}`;
    }
    if (!isScalar(this.values[name])) {
      return `The ${kind} ${written} must be a single value in ${this.home}.`;
    }
    if (resolving.includes(name)) {
      const cycle = [...resolving.slice(resolving.indexOf(name)), name].join(" -> ");
      return `The ${kind}s in ${this.home} form a cycle: ${cycle}.`;
    }
    if (resolving.length >= MAX_DEPTH) {
      return `The ${kind}s in ${this.home} nest past the limit of ${MAX_DEPTH} levels.`;
    }
  }
}

const VARIABLE = /(?<!\$\{literal:)%\{[\w.-]+\}/g;
const ONE_VARIABLE = new RegExp(`^${VARIABLE.source}$`);

/** A flowgroup's `%{name}` variables. They resolve first, so they may hold or form tokens. */
export class Variables extends Scope {
  protected readonly kind = "variable";

  constructor(values: Readonly<Record<string, unknown>>) {
    super(values, `the flowgroup's "variables"`);
  }

  expand(text: string): Expansion {
    if (!text.includes("%{")) return { text };
    return this.replace(text, VARIABLE, (match) => this.lookUp(match.slice(2, -1), match));
  }

  /** The list that `text` stands for, if it is a single variable that holds one. */
  listFor(text: string): unknown[] | undefined {
    const value = ONE_VARIABLE.test(text) && childOf(this.values, text.slice(2, -1));
    return Array.isArray(value) ? value : undefined;
  }
}

/** A `{word}`, but not the `{3}` or `\p{L}` of a pattern. Or the inside of a `{{ parameter }}`. */
const BARE = String.raw`(?<!\\[pPNux])\{(?!\d+\})\w+\}|(?<=\{)\{ +[a-z_][^{}\n]*\}(?=\})`;

const TOKEN = new RegExp(
  [
    String.raw`\$\$\{`,
    String.raw`\$\{literal:[$%]?\{[^{}]*\}\}`,
    String.raw`\$\{name:(?:[^{}]|\{\w+\})*\}`,
    String.raw`\$\{[^{}\n]*\}?`,
    BARE,
  ].join("|"),
  "g",
);

const TOKEN_START = new RegExp(String.raw`\$\{|(?<=%)\{[\w.-]+\}|${BARE}`, "g");

/** What to write so that `text` stays as it is, whatever tokens and variables are defined. */
export function escapeTokens(text: string): string {
  return text.replace(TOKEN_START, (match) => match === "${" ? "$${" : `\${literal:${match}}`);
}

/** An environment's `${name}` and `{name}` tokens. */
export class Tokens extends Scope {
  protected readonly kind = "token";

  constructor(
    values: Readonly<Record<string, unknown>>,
    home: string,
    /** What `${secret:<reference>}` becomes. Without it, secrets are refused. */
    private readonly secret?: (reference: string) => Expansion,
  ) {
    super(values, home);
  }

  withSecrets(secret: (reference: string) => Expansion): Tokens {
    return new Tokens(this.values, this.home, secret);
  }

  expand(text: string): Expansion {
    if (!text.includes("{")) return { text };
    return this.replace(text, TOKEN, (match) => this.expandToken(match));
  }

  private expandToken(match: string): Expansion {
    const refuse = (problem: string): Expansion => ({ text: match, problem });
    if (match === "$${") return { text: "${" };
    const name = match.slice(match.indexOf("{") + 1, -1);
    if (match.startsWith("{")) {
      if (this.defines(name)) return this.lookUp(name, match);
      // A provider's configuration may hold placeholders of its own.
      if (this.secret) return { text: match };
      const cause = name.startsWith(" ")
        ? `{${match}} is rendered only in templates/. Write a token as \${name}.`
        : this.lookUp(name, match).problem;
      return refuse(`${cause} To keep the braces, write \${literal:${match}}.`);
    }
    if (!match.endsWith("}")) {
      return refuse(`${quoted(match)} is never closed. For a literal \${, write $\${.`);
    }
    if (name.startsWith("literal:")) return { text: name.slice("literal:".length) };
    if (name.startsWith("name:")) {
      const { text, problem } = this.expand(name.slice("name:".length));
      const sql = !/\{\w+\}/.test(text) && sparkName(text);
      return sql
        ? { text: sql, problem }
        : refuse(problem ?? `${quoted(text)} is not a table or column name.`);
    }
    if (!name.startsWith("secret:")) return this.lookUp(name, match);
    return this.secret?.(name.slice("secret:".length)) ??
      refuse(
        `${match} is refused in a test, because the secret would reach the query plan and the event log.`,
      );
  }
}
