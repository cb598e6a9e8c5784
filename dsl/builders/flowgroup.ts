import type { TestBuilder } from "./builder.ts";
import { callers, nearestCallSite, withCallSite, writtenForm } from "./call_site.ts";
import type { Layout } from "../model/flowgroup.ts";
import type { Token } from "./options.ts";
import type { DeclaredTable } from "./table.ts";
import type { Place } from "../source/diagnostic.ts";
import { Located, type Path } from "../source/located.ts";

/** A flowgroup as written in TypeScript: not yet validated, and with its tokens unresolved. */
export interface FlowgroupDefinition {
  /** The pipeline that runs the tests. */
  readonly pipeline: string;
  /** The flowgroup's name, which names the generated file. */
  readonly flowgroup: string;
  /** The declared tables, whose rules are its first tests. */
  readonly tables?: readonly DeclaredTable<unknown>[];
  /** Its other tests. */
  readonly actions?: readonly TestBuilder[];
  /** How tests become datasets. Default: as `lhp.yaml` says, or `per_table` if it has `tables`. */
  readonly layout?: Layout | Token;
  /** A note for readers. */
  readonly description?: string;
  /** Labels that each of its tests gets. */
  readonly tags?: readonly string[];
  /** Values for `%{name}`. */
  readonly variables?: Readonly<
    Record<string, string | number | boolean | readonly (string | number | boolean)[]>
  >;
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
  const frozen = Object.entries(definition)
    .map(([key, value]) => [key, Array.isArray(value) ? Object.freeze([...value]) : value]);
  return Object.freeze(withCallSite(Object.fromEntries(frozen)));
}

/** A definition as the document that YAML would give. `describe` turns call sites into places. */
export function definitionDocument(
  definition: unknown,
  file: string,
  describe: (callers: Place[]) => Place[] = (callers) => callers,
): Located {
  const value = writtenForm(definition);
  const places = (path: Path): [Place, ...Place[]] => {
    const site = nearestCallSite(value, path);
    const [first = { file, line: 1, column: 1 }, ...rest] = site ? describe(callers(site)) : [];
    return [first, ...rest];
  };
  return new Located(value, { file, places });
}
