// The options that a user's own helper can take and pass on to a builder.
import type { CustomExpectationsFields, NotEmptyFields } from "./fields.gen.ts";
import type { Column } from "./rows.ts";

/** The options of a test that reads one table. */
export type SourceOptions<Row> = NotEmptyFields<Row>;

/** The options of a test that judges each row. */
export type RowOptions<Row> = Omit<NullableOptions<Row>, "allowNulls">;

/** The options of a test for which NULL is a choice. */
export type NullableOptions<Row> = Omit<CustomExpectationsFields<Row>, "expectations">;

/** The options of a test that checks one column, row by row. */
export interface ColumnOptions<Row, Name = NoInfer<Column<Row>>> extends NullableOptions<Row> {
  /** The column to check. */
  readonly column: Name;
}
