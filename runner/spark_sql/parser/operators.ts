// Operators, with the precedence that Spark's grammar gives them.
import { wordSet } from "./cursor.ts";
import { callOf, type Expression, type QueryTree } from "./tree.ts";
import { TypeParser } from "./types.ts";

/** From loose to tight. All bind more tightly than IS, IN, LIKE and BETWEEN. */
const PRECEDENCE = new Map(
  ["= == <> != < <= > >= <=> !< !>", "|", "^", "&", "<< >>", "+ - ||", "* / % div"]
    .flatMap((operators, level) => operators.split(" ").map((operator) => [operator, level])),
);
const PREDICATES = wordSet("between in like ilike rlike regexp");

export abstract class OperatorParser extends TypeParser {
  protected abstract primary(): Expression;
  protected abstract startsQuery(ahead: number): boolean;
  abstract query(): QueryTree;

  expression(): Expression {
    return this.chain("or", () => this.chain("and", () => this.negation()));
  }

  protected expressions(): Expression[] {
    return this.list(() => this.expression());
  }

  private chain(kind: "and" | "or", operand: () => Expression): Expression {
    const operands = [operand()];
    while (this.accept(kind)) operands.push(operand());
    return operands.length > 1 ? { kind, operands } : operands[0];
  }

  private negation(): Expression {
    if (this.acceptOne("not", "!")) return callOf("not", this.nested(() => this.negation()));
    const value = this.operand();
    const isTest = this.accept("is");
    const isNegated = (isTest || PREDICATES.has(this.peek(1))) && this.accept("not");
    if (!isTest && !PREDICATES.has(this.peek())) return value;
    const predicate = isTest ? this.test(value) : this.predicate(value, isNegated);
    return isNegated ? callOf("not", predicate) : predicate;
  }

  private test(value: Expression): Expression {
    if (this.accept("distinct", "from")) return callOf("not", callOf("<=>", value, this.operand()));
    return callOf(`is ${this.expect("null", "true", "false", "unknown")}`, value);
  }

  private predicate(value: Expression, isNegated: boolean): Expression {
    const name = this.next().toLowerCase();
    if (name === "in") {
      return this.startsQuery(1)
        ? { kind: "member", value, query: this.bracketed(() => this.query()) }
        : { kind: "call", name, args: [value, ...this.bracketed(() => this.expressions())] };
    }
    const quantifier = name.endsWith("like") && this.acceptOne("any", "some", "all");
    if (quantifier) {
      const patterns = this.bracketed(() => this.expressions());
      // NOT LIKE ALL means that none matches.
      const kind = (quantifier === "all") !== isNegated ? "and" : "or";
      return { kind, operands: patterns.map((pattern) => callOf(name, value, pattern)) };
    }
    const args = [value, this.operand()];
    if (name === "between" ? this.expect("and") : this.accept("escape")) args.push(this.operand());
    return callOf(name, ...args);
  }

  /** An expression without AND, OR, NOT or a predicate, or operators looser than `lowest`. */
  protected operand(lowest = 0): Expression {
    let left = this.signed();
    for (;;) {
      const operator = this.peek() === ">" && this.peek(1) === ">" ? ">>" : this.peek();
      const level = PRECEDENCE.get(operator);
      if (level === undefined || level < lowest) return left;
      this.next();
      while (operator === ">>" && this.accept(">"));
      left = callOf(operator, left, this.operand(level + 1));
    }
  }

  private signed(): Expression {
    // The minus of a number is part of it: -2147483648 is an int.
    const sign = !(this.peek() === "-" && this.kind(1) === "number") &&
      this.acceptOne("-", "+", "~");
    if (!sign) return this.postfixed(this.primary());
    const name = sign === "-" ? "negative" : sign === "+" ? "positive" : sign;
    return callOf(name, this.nested(() => this.signed()));
  }

  private postfixed(value: Expression): Expression {
    for (;;) {
      if (this.accept(".")) value = { kind: "field", struct: value, name: this.name() };
      else if (this.accept("::")) value = { kind: "cast", value, to: this.type() };
      else if (this.accept("?", "::")) value = { kind: "try_cast", value, to: this.type() };
      else if (this.accept("collate")) value = callOf("collate", value, this.word());
      else if (this.accept(":")) {
        value = this.peek() === "[" ? callOf(":") : callOf(":", this.word());
      } else if (this.accept("[", "*", "]")) value = callOf("[*]", value);
      else if (this.peek() !== "[") return value;
      else value = callOf("[]", value, this.bracketed(() => this.operand(), "[]"));
    }
  }

  /** A bare word or a string, as text. */
  protected word(): Expression {
    return { kind: "constant", value: this.kind() === "string" ? this.string() : this.name() };
  }
}
