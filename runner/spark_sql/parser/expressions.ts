// What stands between operators: literals, names, calls, CASE and subqueries.
import { wordSet } from "./cursor.ts";
import { OperatorParser } from "./operators.ts";
import {
  callOf,
  type Expression,
  type FrameEdge,
  type FunctionCall,
  NULL,
  type SortKey,
  type Window,
} from "./tree.ts";

/** These end an expression. Spark still lets a column bear such a name. */
const ENDINGS = wordSet(`from where group having order limit offset union except intersect minus
  window qualify and or then when else as select on using join inner left right full cross natural
  semi anti lateral cluster distribute sort pivot unpivot tablesample`);
const AFTER_NAME = wordSet("is not in between like ilike rlike regexp div asc desc nulls end");
const TYPED_LITERALS = wordSet("date timestamp timestamp_ntz timestamp_ltz time x");
const UNIT = /^(year|month|week|day|hour|minute|(milli|micro)?second)s?$/;
/** With three arguments, the first of these is a bare word such as DAY. */
const TAKES_UNIT = /^(date_?|timestamp)(add|diff)$/;

export abstract class ExpressionParser extends OperatorParser {
  protected primary(): Expression {
    const word = this.peek();
    if (this.kind() === "string") return { kind: "constant", value: this.string() };
    if (this.kind() === "number" || word === "-") return { kind: "number", text: this.amount() };
    if (this.accept("null")) return NULL;
    if (this.acceptOne("true", "false")) return { kind: "constant", value: word === "true" };
    if (word === "*") return this.star([]);
    if (word === "(") return this.parenthesized();
    if (this.accept("case")) return this.nested(() => this.caseWhen());
    if (word === "exists" && this.startsQuery(2) && this.accept(word)) {
      return { kind: "exists", query: this.bracketed(() => this.query()) };
    }
    if (TYPED_LITERALS.has(word) && this.kind(1) === "string") {
      return callOf(`${this.next().toLowerCase()} literal`, this.word());
    }
    if (word === "interval" && this.startsAmount(1) && this.accept(word)) return this.interval();
    if (!this.isName() || ENDINGS.has(word) && !this.standsAsName()) this.fail("a value");
    const path = this.path();
    if (this.peek() === "(") return this.call(path.join(".").toLowerCase());
    return this.peek(1) === "*" && this.accept(".") ? this.star(path) : { kind: "name", path };
  }

  /** Whether a keyword is followed by what can follow a column's name. */
  protected standsAsName(ahead = 0): boolean {
    const following = this.peek(ahead + 1);
    if (following === "") return !/^(and|or)$/.test(this.peek(ahead));
    if (following === "(") return /^(left|right|window)$/.test(this.peek(ahead));
    return this.kind(ahead + 1) === "symbol" || AFTER_NAME.has(following) || ENDINGS.has(following);
  }

  protected startsAlias(): boolean {
    const isFollowedAsOne = this.peek(1) === "," || this.peek(1) === "from";
    return this.isName() && (!ENDINGS.has(this.peek()) || isFollowedAsOne);
  }

  /** An expression, which may have a name. */
  protected item(): Expression {
    const value = this.expression();
    if (!this.accept("as") && !this.startsAlias()) return value;
    return { kind: "alias", value, names: this.peek() === "(" ? this.names() : [this.name()] };
  }

  private star(qualifier: readonly string[]): Expression {
    this.expect("*");
    const hasExceptions = this.peek(1) === "(" && !this.startsQuery(2) && this.accept("except");
    const except = hasExceptions ? this.bracketed(() => this.list(() => this.path())) : [];
    return { kind: "star", qualifier, except };
  }

  private parenthesized(): Expression {
    if (this.startsQuery(1)) return { kind: "subquery", query: this.bracketed(() => this.query()) };
    const args = this.bracketed(() => this.list(() => this.item()));
    if (args.length > 1) return { kind: "call", name: "struct", args };
    return args[0].kind === "alias"
      ? this.fail("an operator before the last word in brackets")
      : args[0];
  }

  private caseWhen(): Expression {
    const operand = this.peek() === "when" ? undefined : this.expression();
    const branches = [];
    do {
      this.expect("when");
      const when = this.expression();
      this.expect("then");
      branches.push({ when, then: this.expression() });
    } while (this.peek() === "when");
    const otherwise = this.accept("else") ? this.expression() : NULL;
    this.expect("end");
    return { kind: "case", operand, branches, otherwise };
  }

  private startsAmount(ahead: number): boolean {
    if (this.peek(ahead) === "-" || this.peek(ahead) === "+") ahead++;
    return this.kind(ahead) === "string" ||
      this.kind(ahead) === "number" && UNIT.test(this.peek(ahead + 1));
  }

  private amount(): string {
    const sign = this.acceptOne("-", "+") === "-" ? "-" : "";
    return sign + (this.kind() === "string" ? this.string() : this.next());
  }

  private interval(): Expression {
    const words = [];
    do {
      words.push(this.amount());
      while (UNIT.test(this.peek()) || this.peek() === "to") words.push(this.next());
    } while (this.startsAmount(0) && UNIT.test(this.peek(this.kind() === "symbol" ? 2 : 1)));
    return { kind: "interval", text: words.join(" ") };
  }

  protected call(name: string): Expression {
    if (name === "cast" || name === "try_cast") {
      return this.bracketed(() => {
        const value = this.expression();
        this.expect("as");
        return { kind: name, value, to: this.type() };
      });
    }
    let call = this.bracketed(() => this.arguments(name));
    if (this.accept("within", "group")) {
      const keys = this.bracketed(() => this.sortKeys("order"));
      const isPlain = keys.length === 1 && !keys[0].isDescending;
      call = callOf(`${name} within group${isPlain ? "" : " desc"}`, keys[0].value, ...call.args);
    }
    const filter = this.peek(1) === "(" && this.accept("filter")
      ? this.bracketed(() => this.accept("where") ? this.expression() : this.fail("WHERE"))
      : undefined;
    const ignoresNulls = call.ignoresNulls || this.accept("ignore", "nulls");
    this.accept("respect", "nulls");
    return { ...call, filter, ignoresNulls, over: this.accept("over") ? this.window() : undefined };
  }

  private arguments(name: string): FunctionCall {
    if (this.peek() === ")") return callOf(name);
    if (name === "extract" && this.peek(1) === "from") {
      const part = this.word();
      this.next();
      return callOf(name, part, this.expression());
    }
    if (name === "trim") return this.trim();
    const isDistinct = this.acceptOne("distinct", "all") === "distinct";
    const args = [name === "position" ? this.operand() : this.argument(name)];
    // position(a IN b), substring(a FROM 1 FOR 2) and overlay(a PLACING b FROM 1).
    const isWorded = /^(position|substr|substring|overlay)$/.test(name);
    while (this.accept(",") || isWorded && this.acceptOne("in", "from", "for", "placing")) {
      args.push(this.argument(name));
    }
    const [first] = args;
    if (args.length === 3 && TAKES_UNIT.test(name)) {
      if (first.kind !== "name") this.fail(`a time unit without quotes, such as DAY, in ${name}`);
      args[0] = { kind: "constant", value: first.path.join(".") };
    }
    return { kind: "call", name, args, isDistinct, ignoresNulls: this.accept("ignore", "nulls") };
  }

  private argument(called: string): Expression {
    if (this.peek(1) === "=>") return callOf("=>", this.word(), this.afterArrow());
    const isList = this.peek() === "(" && this.isName(1) && /^[,)]$/.test(this.peek(2));
    if (this.peek(isList ? this.pastBrackets(0) : 1) === "->") {
      const parameters = isList ? this.names() : [this.name()];
      return { kind: "lambda", parameters, body: this.afterArrow() };
    }
    return called === "struct" ? this.item() : this.expression();
  }

  private afterArrow(): Expression {
    this.next();
    return this.expression();
  }

  /** As a call with the characters first, which is how Spark takes two arguments. */
  private trim(): FunctionCall {
    const side = this.standsAsName() && this.peek(1) !== "from"
      ? undefined
      : this.acceptOne("both", "leading", "trailing");
    const args = this.peek() === "from" ? [] : this.expressions();
    if (this.accept("from")) args.push(this.expression());
    return callOf(side === "leading" ? "ltrim" : side === "trailing" ? "rtrim" : "trim", ...args);
  }

  protected window(): Window | string {
    if (this.peek() !== "(") return this.name();
    if (this.peek(2) === ")" && this.isName(1)) return this.names()[0];
    return this.bracketed(() => {
      const isSplit = this.accept("partition", "by") || this.accept("distribute", "by");
      const partitionBy = isSplit ? this.expressions() : [];
      const orderBy = this.peek(1) === "by" ? this.sortKeys("order", "sort") : [];
      const unit = this.acceptOne("rows", "range");
      if (!unit) return { partitionBy, orderBy };
      const hasEnd = this.accept("between");
      const start = this.frameEdge();
      const end = hasEnd && this.expect("and") ? this.frameEdge() : { side: "current row" };
      return { partitionBy, orderBy, frame: { unit, edges: [start, end] } };
    });
  }

  private frameEdge(): FrameEdge {
    if (this.accept("current", "row")) return { side: "current row" };
    const distance = this.accept("unbounded") ? undefined : this.operand();
    return { distance, side: this.expect("preceding", "following") };
  }

  protected sortKeys(...keywords: string[]): SortKey[] {
    this.expect(...keywords);
    this.expect("by");
    return this.list(() => {
      const value = this.expression();
      const isDescending = this.acceptOne("asc", "desc") === "desc";
      // NULL is the smallest value.
      const hasNullsFirst = this.accept("nulls")
        ? this.expect("first", "last") === "first"
        : !isDescending;
      return { value, isDescending, hasNullsFirst };
    });
  }
}
