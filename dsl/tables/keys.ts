// The keys of a declared table, with the words in which editors explain them.

export const TABLE_KEYS = {
  name: "The table or view.",
  description: "A note for readers. Changes no code.",
  key: "The columns that are unique together, and never NULL.",
  on_violation: "What a violation does, where a column or test does not say.",
  tags: "Labels that each of its tests gets.",
  store_failures: "Whether its tests keep their violating rows in a published table.",
  columns: "For each column that must exist, its type or its rules.",
  checks: "Named SQL conditions that every row must meet.",
  tests: "Any other tests of this table, without `type` and `source`.",
} as const;

export const COLUMN_KEYS = {
  type: "Its Spark type, such as `bigint` or `decimal(12,2)`.",
  required: "It is never NULL.",
  unique: "No value repeats. NULL may.",
  references: "Each value is found in this `table.column`. NULL passes.",
  values: "The values allowed. NULL passes.",
  pattern: "A Java regular expression that is found in each value. NULL passes.",
  min: "The lowest number, date or timestamp allowed.",
  max: "The highest number, date or timestamp allowed.",
  on_violation: "What a violation of its rules does.",
  tags: "Labels that the tests of its rules get.",
  description: "A note for readers. Changes no code.",
} as const;
