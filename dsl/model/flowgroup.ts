import type { DataTest } from "./model.gen.ts";

/** How tests become datasets: a table for each test, or at most two for all of a source's. */
export type Layout = "per_test" | "per_table";

/** What a declaration says of a table's columns. */
export interface TableShape {
  /** The table or view. */
  readonly name: string;
  /** The columns that identify a row. */
  readonly key?: readonly string[];
  /** The declared columns, each with its type, or null where none is given. */
  readonly columns: Readonly<Record<string, string | null>>;
}

/** A validated flowgroup, with its tokens resolved. */
export interface Flowgroup {
  /** The pipeline that runs the tests. */
  readonly pipeline: string;
  /** The flowgroup's name, which names the generated file. */
  readonly flowgroup: string;
  /** The tests, those of declared tables included. */
  readonly actions: readonly DataTest[];
  /** The declared tables. */
  readonly tables?: readonly TableShape[];
  /** Default: `per_test`. */
  readonly layout?: Layout;
  /** The file that declares it, which the generated file's header names. */
  readonly file: string;
  /** Whether Lakehouse Plumber generates other actions for it, and so owns `<flowgroup>.py`. */
  readonly sharedWithLhp: boolean;
}
