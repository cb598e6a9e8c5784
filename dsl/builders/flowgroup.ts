import type { TestBuilder } from "./builder.ts";
import { callers, callSiteOf, withCallSite } from "./call_site.ts";
import type { Place } from "../source/diagnostic.ts";
import { childOf, isMapping, Located, type Path } from "../source/located.ts";

/** A flowgroup as written in TypeScript: not yet validated, and with its tokens unresolved. */
export interface FlowgroupDefinition {
  /** The pipeline that runs the tests. */
  readonly pipeline: string;
  /** The flowgroup's name, which names the generated file. */
  readonly flowgroup: string;
  /** The tests. */
  readonly actions: readonly TestBuilder[];
  /** A note for readers. */
  readonly description?: string;
  /** Labels that each of its tests gets. */
  readonly tags?: readonly string[];
  /** Values for `%{name}`. */
  readonly variables?: Readonly<Record<string, string | number | boolean | readonly string[]>>;
}

/**
 * Groups tests into one generated file. A module under `pipelines/` default-exports one flowgroup,
 * or an array of them.
 *
 * ```ts
 * import { flowgroup, uniqueness } from "@plumbline/plumbline";
 *
 * const orders = flowgroup({
 *   pipeline: "quality",
 *   flowgroup: "orders",
 *   actions: [uniqueness({ source: "${catalog}.silver.orders", columns: ["order_id"] })],
 * });
 * ```
 */
export function flowgroup(definition: FlowgroupDefinition): FlowgroupDefinition {
  const { actions } = definition;
  return withCallSite({
    ...definition,
    actions: Array.isArray(actions) ? Object.freeze([...actions]) : actions,
  });
}

/** A definition as the document that YAML would give. `describe` turns call sites into places. */
export function definitionDocument(
  definition: unknown,
  file: string,
  describe: (callers: Place[]) => Place[] = (callers) => callers,
): Located {
  const actions = childOf(definition, "actions");
  const value = isMapping(definition) && Array.isArray(actions)
    ? { ...definition, actions: actions.map((action) => action?.toJSON?.() ?? action) }
    : definition;
  const places = ([key, index]: Path): [Place, ...Place[]] => {
    const site = (key === "actions" && callSiteOf(childOf(actions, index))) ||
      callSiteOf(definition);
    const [first = { file, line: 1, column: 1 }, ...rest] = site ? describe(callers(site)) : [];
    return [first, ...rest];
  };
  return new Located(value, { file, places });
}
