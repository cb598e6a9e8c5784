// Calls of aggregate and window functions, with their DISTINCT, FILTER and OVER.
import { isDuration, isIntegral, isMoment, isNumber } from "../duckdb/types.ts";
import type { SqlClause } from "./clause.ts";
import { comparable, distinguishable } from "./coercion.ts";
import { AGGREGATES, FRAME_EDGES, RANKINGS } from "./functions/aggregates.ts";
import { condition, whenTrue } from "./functions/logic.ts";
import type { Expression, FrameEdge, FunctionCall, SortKey, Window } from "./parser/tree.ts";
import { refuse } from "./refusal.ts";
import { literalCount, typed, type TypedSql } from "./value.ts";

type Translate = (node: Expression, clause: SqlClause) => TypedSql;

export function summary(call: FunctionCall, enclosing: SqlClause, translate: Translate): TypedSql {
  const { name, isDistinct, ignoresNulls, filter, over } = call;
  const build = AGGREGATES.get(name) ?? RANKINGS.get(name) ?? FRAME_EDGES.get(name) ??
    refuse(`the ${/^\w/.test(name) ? "function" : "operator"} ${name}`);
  const { inputs, aggregates, windows } = enclosing;
  if (!aggregates) throw new Error(`${name} cannot stand here: it needs the rows of a SELECT`);
  if (!over) aggregates.push(call);
  const clause = { ...enclosing, scope: [inputs], shared: inputs };
  const valueOf = (node: Expression): TypedSql => translate(node, clause);

  const window = typeof over === "string" ? windows?.get(over.toLowerCase()) ?? over : over;
  if (typeof window === "string") refuse(`the window ${window}`);
  const isOrdered = window !== undefined && window.orderBy.length > 0;
  if (!AGGREGATES.has(name) && !isOrdered) refuse(`${name} without OVER (ORDER BY …)`);
  const isUnorderable = /^(median|percentile_cont)/.test(name) && (isOrdered || window?.frame);
  if (isUnorderable || RANKINGS.has(name) && window?.frame || window && (isDistinct || filter)) {
    refuse(`these clauses on ${name}`);
  }
  if (ignoresNulls && !/^(first|last|lag|lead)/.test(name)) refuse(`IGNORE NULLS on ${name}`);

  const [first] = call.args;
  const countsRows = name === "count" && !isDistinct && call.args.length === 1 &&
    first.kind === "star" && first.qualifier.length + first.except.length === 0;
  const args = countsRows ? [typed("1", "int")] : call.args.map(valueOf);
  if (isDistinct) args.forEach((arg) => distinguishable("DISTINCT", arg));
  const suffix = (filter ? ` FILTER (${whenTrue(condition(valueOf(filter)))})` : "") +
    (window ? ` OVER (${windowSql(window, valueOf)})` : "");
  const [before, after] = [isDistinct ? "DISTINCT " : "", ignoresNulls ? " IGNORE NULLS" : ""];
  return build(name, args, (twin, args) => `${twin}(${before}${args}${after})${suffix}`);
}

export function sortSql({ isDescending, hasNullsFirst }: SortKey, value: TypedSql): string {
  const [{ sql }] = comparable("ORDER BY", [value]);
  return `${sql} ${isDescending ? "DESC" : "ASC"} NULLS ${hasNullsFirst ? "FIRST" : "LAST"}`;
}

function windowSql(window: Window, valueOf: (node: Expression) => TypedSql): string {
  const { partitionBy, orderBy, frame } = window;
  const groups = partitionBy.map((key) => distinguishable("PARTITION BY", valueOf(key)).sql);
  const keys = orderBy.map(({ value }) => valueOf(value));
  const parts = [
    groups.length > 0 ? `PARTITION BY ${groups}` : "",
    keys.length > 0 ? `ORDER BY ${orderBy.map((key, i) => sortSql(key, keys[i]))}` : "",
  ];
  if (!frame) return parts.join(" ");

  const isWhole = frame.edges.every(({ side, distance }) => side !== "current row" && !distance);
  if (keys.length === 0 && !isWhole) refuse("a window frame without ORDER BY");
  const distances = frame.edges.map(({ distance }) => distance && valueOf(distance));
  const [start, end] = frame.edges.map((edge, i) => placeOf(edge, distances[i]));
  if (start > end) refuse("a window frame that ends before it starts");
  const edges = frame.edges.map(({ side }, i) => {
    const distance = distances[i];
    if (!distance) return side === "current row" ? side : `UNBOUNDED ${side}`;
    const isByValue = frame.unit === "range";
    return `${isByValue ? rangeSql(distance, keys) : literalCount(distance, "a frame")} ${side}`;
  });
  return [...parts, `${frame.unit} BETWEEN ${edges.join(" AND ")}`].join(" ");
}

function placeOf({ side }: FrameEdge, distance?: TypedSql): number {
  const size = distance ? Number(distance.literal ?? NaN) : Infinity;
  return side === "current row" ? 0 : side === "preceding" ? -size : size;
}

function rangeSql(distance: TypedSql, [{ type }, ...others]: readonly TypedSql[]): string {
  if (others.length === 0 && isMoment(type)) {
    const isInDays = type === "date" && isIntegral(distance.type);
    if (isInDays) return `to_days(${literalCount(distance, "a frame")})`;
    const fits = type === "date" ? distance.type === "interval day" : isDuration(distance.type);
    if (fits) return `to_microseconds(${distance.sql})`;
  }
  if (others.length > 0 || !isNumber(type)) refuse("this RANGE frame");
  return typed(String(literalCount(distance, "a frame")), type).sql;
}
