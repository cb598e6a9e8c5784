// Spark's grammar of queries. Parsers that serve many dialects lose what only Spark tells apart.
import type { SqlType } from "../../duckdb/types.ts";
import { refuse } from "../refusal.ts";
import { wordSet } from "./cursor.ts";
import { ExpressionParser } from "./expressions.ts";
import {
  type Alias,
  type Expression,
  type FromItem,
  type FunctionCall,
  type InlineRows,
  type Join,
  membersOf,
  type QueryBody,
  type QueryTree,
  type Select,
  STAR,
  type Window,
} from "./tree.ts";

export interface Statement {
  readonly query: QueryTree;
  /** Every SELECT in it, and the name of everything that they read from. */
  readonly selects: readonly Select[];
  readonly tables: readonly (readonly string[])[];
}

export function parseStatement(sql: string): Statement {
  const parser = new QueryParser(sql);
  const { selects, tables } = parser;
  return { query: parser.whole(() => parser.query()), selects, tables };
}

export function parseCondition(sql: string): Expression {
  const parser = new QueryParser(sql);
  return parser.whole(() => parser.expression());
}

export function parseType(sql: string): SqlType {
  const parser = new QueryParser(sql);
  return parser.whole(() => parser.type());
}

const AFTER_QUERY = wordSet("union except minus intersect order limit offset");

const MAY_BE_ALIAS = wordSet("where having qualify");
const AFTER_CONDITION = new Set([
  ...AFTER_QUERY,
  ...wordSet(") ; group having window qualify"),
  "",
]);

const JOINS: readonly [string, Join["type"]][] = [
  [",", "INNER"],
  ["join", "INNER"],
  ["inner join", "INNER"],
  ["cross join", "INNER"],
  ["left join", "LEFT"],
  ["left outer join", "LEFT"],
  ["right join", "RIGHT"],
  ["right outer join", "RIGHT"],
  ["full join", "FULL"],
  ["full outer join", "FULL"],
  ["semi join", "SEMI"],
  ["left semi join", "SEMI"],
  ["anti join", "ANTI"],
  ["left anti join", "ANTI"],
];

class QueryParser extends ExpressionParser {
  readonly selects: Select[] = [];
  readonly tables: string[][] = [];

  /** Whether a query starts `ahead`, right after an opening bracket. */
  protected startsQuery(ahead: number): boolean {
    if (this.peek(ahead - 1) !== "(") return false;
    let first = ahead;
    while (this.peek(first) === "(") first++;
    const word = this.peek(first);
    const isKeyword = word === "select" ||
      /^(with|values|from|table)$/.test(word) && !this.standsAsName(first);
    return isKeyword && (first === ahead || AFTER_QUERY.has(this.peek(this.pastBrackets(ahead))));
  }

  query(): QueryTree {
    const definitions = this.accept("with") ? this.list(() => this.definition()) : [];
    const body = this.combined(
      ["union", "except", "minus"],
      () => this.combined(["intersect"], () => this.term()),
    );
    const orderBy = this.peek() === "order" ? this.sortKeys("order") : [];
    const limit = this.accept("limit") && !this.accept("all") ? this.expression() : undefined;
    const offset = this.clause("offset");
    return { kind: "query", definitions, body, orderBy, limit, offset };
  }

  private clause(keyword: string): Expression | undefined {
    return this.accept(keyword) ? this.expression() : undefined;
  }

  private definition(): QueryTree["definitions"][number] {
    if (this.peek() === "recursive" && this.peek(1) !== "as") refuse("WITH RECURSIVE");
    const name = this.name();
    const columns = this.peek() === "(" && !this.startsQuery(1) ? this.names() : [];
    this.accept("as");
    return { alias: { name, columns }, query: this.bracketed(() => this.query()) };
  }

  private combined(keywords: readonly string[], side: () => QueryBody): QueryBody {
    let left = side();
    for (let keyword; (keyword = this.acceptOne(...keywords));) {
      const all = this.acceptOne("all", "distinct") === "all" ? " ALL" : "";
      const operator = keyword.replace("minus", "except").toUpperCase() + all;
      const earlier = left.kind === "set" && operator === "UNION ALL" && left.operator === operator
        ? left.sides
        : [left];
      left = { kind: "set", operator, sides: [...earlier, side()] };
    }
    return left;
  }

  private term(): QueryBody {
    if (this.peek() === "(") return this.bracketed(() => this.query());
    if (this.accept("table")) return { kind: "select", items: [STAR], from: this.source() };
    if (this.peek() === "from") refuse("a query that starts with FROM");
    if (!this.accept("values")) return this.select();
    const rows = this.inlineRows();
    const alias = this.alias();
    return { kind: "select", items: [STAR], from: { kind: "derived", body: rows, alias } };
  }

  private inlineRows(): InlineRows {
    return { kind: "values", rows: this.expressions().map(membersOf) };
  }

  private select(): Select {
    this.expect("select");
    const select: Select = {
      kind: "select",
      isDistinct: this.acceptOne("distinct", "all") === "distinct",
      items: this.list(() => this.item()),
      from: this.accept("from") ? this.sources() : undefined,
      where: this.clause("where"),
      groupBy: this.accept("group") ? this.groupKeys() : undefined,
      having: this.clause("having"),
      windows: this.windows(),
      qualify: this.clause("qualify"),
    };
    const whole = select.windows ? select : { ...select, windows: this.windows() };
    this.selects.push(whole);
    return whole;
  }

  private groupKeys(): Select["groupBy"] {
    this.expect("by");
    if (this.accept("(", ")")) return [];
    return this.accept("all") ? "all" : this.expressions();
  }

  private windows(): Select["windows"] {
    if (!this.accept("window")) return undefined;
    return new Map(this.list((): [string, Window | string] => {
      const name = this.name().toLowerCase();
      this.expect("as");
      return [name, this.window()];
    }));
  }

  /** By default, a comma binds as tightly as JOIN. */
  private sources(): FromItem {
    let left = this.source();
    for (let join; (join = JOINS.find(([words]) => this.accept(...words.split(" "))));) {
      const [words, type] = join;
      const right = this.source();
      const using = words !== "," && this.accept("using") ? this.names() : [];
      const on = words === "," ? undefined : this.clause("on");
      const isPlain = type === "INNER" && using.length === 0 && !on;
      left = right.kind === "generated" && !right.left && isPlain
        ? { ...right, left }
        : { kind: "join", type, left, right, using, on };
    }
    while (this.accept("lateral", "view")) left = this.lateralView(left);
    return left;
  }

  private source(): FromItem {
    if (this.peek() === "lateral" && this.peek(1) === "(") refuse("a LATERAL subquery");
    if (this.peek() === "stream" && this.isName(1)) refuse("STREAM");
    this.accept("lateral");
    if (this.startsQuery(1)) {
      return { kind: "derived", body: this.bracketed(() => this.query()), alias: this.alias() };
    }
    if (this.accept("values")) {
      return { kind: "derived", body: this.inlineRows(), alias: this.alias() };
    }
    if (this.peek() === "(") {
      const from = this.bracketed(() => this.sources());
      const alias = this.alias();
      if (!alias) return from;
      return { kind: "derived", body: { kind: "select", items: [STAR], from }, alias };
    }
    if (this.peek(this.isName() ? 1 : 0) === "(") {
      return { kind: "generated", call: this.generator(), alias: this.alias() };
    }
    const path = this.path();
    if (this.peek() === "(") refuse(`the function ${path.join(".")}`);
    this.tables.push(path);
    return { kind: "table", path, alias: this.alias() };
  }

  private generator(suffix = ""): FunctionCall {
    const call = this.call(this.name().toLowerCase() + suffix);
    return call.kind === "call" ? call : this.fail("a function that makes rows");
  }

  private lateralView(left: FromItem): FromItem {
    const call = this.generator(this.accept("outer") ? "_outer" : "");
    const name = this.startsAlias() ? this.name() : "";
    const columns = this.accept("as") || this.startsAlias() ? this.list(() => this.name()) : [];
    return { kind: "generated", left, call, alias: { name, columns } };
  }

  private alias(): Alias | undefined {
    const isBracketedName = this.peek(1) === "(" && this.isName(2) && this.peek(3) === ")";
    if (isBracketedName && MAY_BE_ALIAS.has(this.peek()) && AFTER_CONDITION.has(this.peek(4))) {
      this.reject(
        `Spark takes ${this.peek().toUpperCase()} (${
          this.peek(2)
        }) for a table alias with a list of columns. Drop the brackets`,
      );
    }
    if (!this.accept("as") && !this.startsAlias()) return undefined;
    return {
      name: this.peek() === "(" ? "" : this.name(),
      columns: this.peek() === "(" ? this.names() : [],
    };
  }
}
