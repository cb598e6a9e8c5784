// The type that Spark gives a Parquet column.
import type { DriverType } from "../duckdb/database.ts";
import { decimal, type SqlType } from "../duckdb/types.ts";

/** What Spark reads from Parquet as well, by DuckDB's name for it. */
const SHARED_TYPES: Readonly<Record<string, SqlType>> = {
  BOOLEAN: "boolean",
  TINYINT: "tinyint",
  SMALLINT: "smallint",
  INTEGER: "int",
  BIGINT: "bigint",
  UTINYINT: "smallint",
  USMALLINT: "int",
  UINTEGER: "bigint",
  UBIGINT: decimal(20, 0),
  FLOAT: "float",
  DOUBLE: "double",
  VARCHAR: "string",
  BLOB: "binary",
  DATE: "date",
  TIMESTAMP: "timestamp_ntz",
  "TIMESTAMP WITH TIME ZONE": "timestamp",
  VARIANT: { kind: "opaque", name: "variant" },
};

/** A type in the schema that Spark stores in its files, which tells more than Parquet's own. */
export type StoredType = string | {
  readonly type: string;
  readonly fields?: readonly StoredField[];
  readonly elementType?: StoredType;
  readonly keyType?: StoredType;
  readonly valueType?: StoredType;
};

export interface StoredField {
  readonly name: string;
  readonly type: StoredType;
  /** Collations go by a path that starts with the field's name, such as `tags.element`. */
  readonly metadata?: { readonly __COLLATIONS?: Readonly<Record<string, string>> };
}

/** Whether Spark reads every part of the type. */
export function isShared(type: DriverType): boolean {
  const parts = type.entryTypes ?? [type.keyType ?? [], type.valueType ?? []].flat();
  if (parts.length > 0) return parts.every(isShared);
  return type.width !== undefined || String(type) in SHARED_TYPES;
}

export function typeOfColumn(found: DriverType, field?: StoredField): SqlType {
  function typeOf(type: DriverType, stored: StoredType | undefined, path: string): SqlType {
    const collation = field?.metadata?.__COLLATIONS?.[path]?.replace(/^\w+\./, "");
    if (collation && collation !== "UTF8_BINARY") {
      return { kind: "opaque", name: `string collate ${collation}` };
    }
    if (stored === "timestamp") return stored;
    const name = typeof stored === "object" ? stored.type : stored ?? "";
    if (/^(variant|interval|udt|time\(|geo)/.test(name)) return { kind: "opaque", name };

    const parts = typeof stored === "object" ? stored : undefined;
    const { width, scale, keyType, valueType, entryNames, entryTypes } = type;
    if (width !== undefined) return decimal(width, scale!);
    if (keyType) {
      const key = typeOf(keyType, parts?.keyType, `${path}.key`);
      return { kind: "map", key, value: typeOf(valueType!, parts?.valueType, `${path}.value`) };
    }
    if (valueType) {
      return { kind: "array", element: typeOf(valueType, parts?.elementType, `${path}.element`) };
    }
    if (entryNames) {
      const fields = entryNames.map((name, i) => ({
        name,
        type: typeOfColumn(entryTypes![i], parts?.fields?.[i]),
      }));
      return { kind: "struct", fields };
    }
    const spelling = String(type);
    return SHARED_TYPES[spelling] ?? (spelling === "TIMESTAMP_NS" ? "timestamp_ntz" : "string");
  }
  return typeOf(found, field?.type, field?.name ?? "");
}
