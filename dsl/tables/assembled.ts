import type { Place } from "../source/diagnostic.ts";
import { Located, type Path, Problems } from "../source/located.ts";

/** Where each field of a test was written, by the field's name in the model. */
export type Parts = Readonly<Record<string, Located | undefined>>;

/** A test that is put together from parts of a table. Each field points back at its part. */
export class Assembled extends Located {
  constructor(readonly rule: Located, readonly parts: Parts, value: unknown) {
    super(value, rule.origin, rule.path, rule.user);
  }

  override at(...path: Path): Located {
    const part = this.parts[String(path[0])];
    if (!part) return this.rule.holding(this.value).at(...path);
    return path.length === 1 ? part : part.at(...path.slice(1));
  }

  override holding(value: unknown): Located {
    return new Assembled(this.rule, this.parts, value);
  }

  override places(): [Place, ...Place[]] {
    return this.rule.places();
  }

  /** `message` with the keys that the user wrote, such as "min" for "min_value". */
  reworded(message: string): string {
    return message.replace(/"(\w+)"/g, (quote, field) => {
      // A check is the only expectation of its test.
      const part = Object.hasOwn(this.parts, field)
        ? this.parts[field]
        : field === "expression" && this.parts.expectations;
      return part ? `"${String(part.path.at(-1))}"` : quote;
    });
  }
}

/** Passes on the problems of one assembled test, reworded. */
export class InUsersWords extends Problems {
  constructor(private readonly test: Assembled, private readonly all: Problems) {
    super(all);
  }

  override error(at: Located | undefined, message: string, earlier?: Located): void {
    this.all.error(at, this.test.reworded(message), earlier);
  }

  override warn(at: Located | undefined, message: string): void {
    this.all.warn(at, this.test.reworded(message));
  }
}
