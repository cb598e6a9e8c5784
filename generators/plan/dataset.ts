// A Lakeflow dataset, as data.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import type { Action } from "./check.ts";

export interface Constraint {
  readonly name: string;
  /** SQL over one row of the dataset. It is never NULL. */
  readonly condition: string;
  readonly action: Action;
}

/** Where a pipeline's events tell of one verdict of a test. */
export interface Evidence {
  readonly test: DataTest;
  /** The name under which it is reported, in either layout. */
  readonly name: string;
  readonly action: Action;
  /** The dataset's expectation that fails if it does. */
  readonly verdict: string;
  /** The one whose failed records are its violations. Without it, every row but the marker is one. */
  readonly count?: string;
  /** The expectation that stops the update for it. */
  readonly gate?: { readonly dataset: string; readonly expectation: string };
}

export interface Dataset {
  /** A `table` is the specification's, a `private` view serves several tests, and a `published` one is for users. */
  readonly kind: "table" | "private" | "published";
  readonly name: string;
  readonly comment: string;
  readonly query: string;
  readonly expectations: readonly Constraint[];
  /** Its columns are the user's own, and so may have any name. */
  readonly hasUserColumns?: boolean;
  readonly results: readonly Evidence[];
}
