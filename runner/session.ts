// What every engine is: something that answers Spark SQL.

/** The result of a query, with each value as Spark would print it. */
export interface Rows {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly (string | null)[])[];
}

export interface Session extends AsyncDisposable {
  /** How many queries it is worth running at once. */
  readonly concurrency: number;
  /**
   * Runs one Spark SQL query. A `DefinitionError` means that no query can run, and ends the run.
   * Any other error is this query's alone.
   */
  query(sql: string): Promise<Rows>;
}
