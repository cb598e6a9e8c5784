// The values of `k=…` folders, with the type and the ordered values that Spark reads from them.
export const PARTITIONS = ([
  [["007", "+8"], "int", ["7", "8"]],
  [["NULL", "a%2Fb+c"], "string", ["NULL", "a/b+c"]],
  [["__HIVE_DEFAULT_PARTITION__", "1"], "int", [null, "1"]],
  [["__HIVE_DEFAULT_PARTITION__"], "void", [null]],
  [["1", "3000000000"], "bigint", ["1", "3000000000"]],
  [["1", "12345678901234567890123"], "decimal(23,0)", ["1", "12345678901234567890123"]],
  [["1", "1.50"], "double", ["1.0", "1.5"]],
  [["1.5", "3000000000"], "string", ["1.5", "3000000000"]],
  [["true"], "string", ["true"]],
  [["2024-02-29"], "date", ["2024-02-29"]],
  [["2024-02-30"], "string", ["2024-02-30"]],
  [["2024-02-29 10%3A30%3A00"], "timestamp", ["2024-02-29 10:30:00"]],
] as const).map(([folders, type, values]) => ({ folders, type, values }));
