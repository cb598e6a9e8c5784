import { DECIMAL_DIGITS } from "../../../dsl/model/bounds.ts";
import { decimal, type Field, type SqlType } from "../../duckdb/types.ts";
import { Cursor, wordSet } from "./cursor.ts";

const SCALARS = new Map<string, SqlType>(Object.entries(
  {
    void: "void",
    boolean: "boolean",
    tinyint: "tinyint",
    byte: "tinyint",
    smallint: "smallint",
    short: "smallint",
    int: "int",
    integer: "int",
    bigint: "bigint",
    long: "bigint",
    float: "float",
    real: "float",
    double: "double",
    string: "string",
    binary: "binary",
    date: "date",
    timestamp: "timestamp",
    timestamp_ltz: "timestamp",
    timestamp_ntz: "timestamp_ntz",
  } as const,
));
const DECIMALS = wordSet("decimal dec numeric");
const SIZED_TEXT = wordSet("varchar char character");
const OPAQUE = wordSet("variant time geography geometry interval");
const INTERVAL_FIELDS = wordSet("year month day hour minute second to");

export class TypeParser extends Cursor {
  type(): SqlType {
    const inAngles = <Content>(content: () => Content): Content => this.bracketed(content, "<>");
    if (this.accept("array")) return { kind: "array", element: inAngles(() => this.type()) };
    if (this.accept("struct")) {
      return { kind: "struct", fields: inAngles(() => this.list(() => this.member())) };
    }
    if (this.accept("map")) {
      const [key, value, third] = inAngles(() => this.list(() => this.type()));
      return value && !third ? { kind: "map", key, value } : this.fail("a map of two types");
    }
    const name = this.peek();
    const isSized = SIZED_TEXT.has(name) && this.peek(1) === "(";
    if (!SCALARS.has(name) && !DECIMALS.has(name) && !OPAQUE.has(name) && !isSized) {
      this.fail("one of Spark's types, such as STRING or DOUBLE");
    }
    this.next();
    const sizes = this.peek() === "(" && !SCALARS.has(name)
      ? this.bracketed(() => this.list(() => this.kind() ? this.next() : this.fail("a size")))
      : [];
    if (DECIMALS.has(name)) {
      const [precision = 10, scale = 0] = sizes.map(Number);
      const isValid = precision > 0 && precision <= DECIMAL_DIGITS && scale <= precision;
      return isValid ? decimal(precision, scale) : this.fail("a decimal of at most 38 digits");
    }
    if (this.accept("collate")) {
      return { kind: "opaque", name: `string collate ${this.name().toUpperCase()}` };
    }
    if (!OPAQUE.has(name)) return SCALARS.get(name) ?? "string";
    const words = [sizes.length > 0 ? `${name}(${sizes})` : name];
    while (name === "interval" && INTERVAL_FIELDS.has(this.peek())) words.push(this.next());
    return { kind: "opaque", name: words.join(" ").toLowerCase() };
  }

  private member(): Field {
    const name = this.name();
    this.accept(":");
    const type = this.type();
    this.accept("not", "null");
    if (this.accept("comment")) this.string();
    return { name, type };
  }
}
