import type { TableShape } from "../dsl/model/flowgroup.ts";
import type { DataTest } from "../dsl/model/model.gen.ts";
import type { Resolved } from "../dsl/resolve/resolve.ts";
import type { Located } from "../dsl/source/located.ts";

/** A test, with where it stands. */
export interface DeclaredTest {
  readonly pipeline: string;
  readonly flowgroup: string;
  readonly test: DataTest;
  readonly at: Located;
  /** The tables that its flowgroup declares. */
  readonly tables?: readonly TableShape[];
}

export function declaredTests(flowgroups: readonly Resolved[]): DeclaredTest[] {
  return flowgroups.flatMap(({ pipeline, flowgroup, actions, declarations, tables }) =>
    actions.map((test, index) => ({ pipeline, flowgroup, test, at: declarations[index], tables }))
  );
}
