// Function calls, with their DISTINCT, FILTER and OVER.
import { AGGREGATES, WINDOW_FUNCTIONS } from "./aggregates.ts";
import { comparable } from "./coercion.ts";
import { condition, type Context, expression, pathOf } from "./expression.ts";
import { FUNCTIONS, TAKES_UNIT } from "./functions.ts";
import { numberLiteral } from "./literals.ts";
import { kindOf, type Node, only, refuseSyntax } from "./parser.ts";
import { literalCount, refuse, stringLiteral, type Value } from "./value.ts";

export function call(node: Node, enclosing: Context): Value {
  const { this: called = node, over } = only(node.window_function ?? {}, "this", "over");
  const fields = called.function ?? called.aggregate_function ?? refuseSyntax(kindOf(called));
  const { args, distinct, filter } = only(
    fields,
    "name",
    "args",
    "distinct",
    "filter",
    "no_parens",
  );
  const name = fields.name.toLowerCase();
  const scalar = FUNCTIONS.get(name);
  const summary = AGGREGATES.get(name) ?? WINDOW_FUNCTIONS.get(name);
  if (!scalar && !summary) refuse(`the function ${name}`);
  const context = summary
    ? { ...enclosing, scope: enclosing.rowScope ?? enclosing.scope }
    : enclosing;

  const values = (args as Node[]).map((arg, i) => {
    if (name === "count" && arg.star && args.length === 1 && !distinct) {
      only(arg.star);
      return numberLiteral("1");
    }
    if (i === 0 && args.length === 3 && TAKES_UNIT.test(name)) {
      return stringLiteral(pathOf(arg)?.join(".") ?? refuse(`${name} without a bare time unit`));
    }
    return expression(arg, context);
  });
  const hasClause = distinct || filter;
  if (scalar ? hasClause || over : hasClause && over) refuse(`these clauses on ${name}`);
  if (scalar) return scalar(name, values);
  if (WINDOW_FUNCTIONS.has(name) && (!over?.order_by.length || over.frame)) {
    refuse(`${name} without ORDER BY, or with a frame`);
  }
  const suffix = (filter ? ` FILTER (${condition(filter, context)})` : "") +
    (over ? ` OVER (${window(over, context)})` : "");
  const prefix = distinct ? "DISTINCT " : "";
  return summary!(name, values, (twin, args) => `${twin}(${prefix}${args})${suffix}`);
}

/** NULL is the smallest value in Spark, and comes last in DuckDB. */
export function sortKey(ordered: Node, value: Value): string {
  const { desc, nulls_first } = only(ordered, "this", "desc", "nulls_first");
  const [{ sql }] = comparable("ORDER BY", [value]);
  return `${sql} ${desc ? "DESC" : "ASC"} NULLS ${nulls_first ?? !desc ? "FIRST" : "LAST"}`;
}

function window(over: Node, context: Context): string {
  const { partition_by, order_by, frame } = only(over, "partition_by", "order_by", "frame");
  const groups = partition_by.map((key: Node) =>
    comparable("PARTITION BY", [expression(key, context)])[0].sql
  );
  const order = order_by.map((key: Node) => sortKey(key, expression(key.this, context)));
  if (frame && order.length === 0) refuse("a window frame without ORDER BY");
  return [
    groups.length > 0 ? `PARTITION BY ${groups}` : "",
    order.length > 0 ? `ORDER BY ${order}` : "",
    frame ? windowFrame(only(frame, "kind", "start", "end"), context) : "",
  ].join(" ");
}

function windowFrame({ kind, start, end }: Node, context: Context): string {
  const edge = (bound: Node | string, side: "Preceding" | "Following"): string => {
    if (bound === "CurrentRow") return "CURRENT ROW";
    if (bound === `Unbounded${side}`) return `UNBOUNDED ${side}`;
    const rows = kind === "Rows" && (bound as Node)[side] || refuse("this window frame");
    return `${literalCount(expression(rows, context), "a frame")} ${side}`;
  };
  if (kind !== "Rows" && kind !== "Range") refuseSyntax(kind);
  const last = edge(end ?? "CurrentRow", "Following");
  return `${kind} BETWEEN ${edge(start, "Preceding")} AND ${last}`;
}
