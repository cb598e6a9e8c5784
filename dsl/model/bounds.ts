/** A number, date or timestamp that bounds a range, in the one spelling that every engine reads. */
export interface Constant {
  /** A `decimal` is exact; a `double` is too large or small for Spark's 38 digits. */
  readonly kind: "decimal" | "double" | "date" | "timestamp";
  readonly text: string;
}

export const DECIMAL_DIGITS = 38;

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?$/i;
const MOMENT =
  /^(\d{4}-\d\d-\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(:[0-5]\d(?:\.\d{1,6})?)? ?(Z|[+-](?:0\d|1[0-4]):[0-5]\d)?)?$/;

/** Reads a bound, or gives nothing for text that is none. */
export function parseBound(written: string): Constant | undefined {
  const text = written.trim();
  if (/^(0|-?[1-9]\d{0,37})$/.test(text)) return { kind: "decimal", text };
  const [, now] = text.toLowerCase().match(/^current_(date|timestamp)(?:\(\s*\))?$/) ?? [];
  if (now === "date" || now === "timestamp") return { kind: now, text: `current_${now}()` };
  if (/^0(x[\da-fA-F]+|o[0-7]+)$/.test(text)) return parseNumber(BigInt(text).toString());
  return parseNumber(text) ?? parseMoment(text);
}

export function isNumeric(bound: Constant | undefined): boolean {
  return bound?.kind === "decimal" || bound?.kind === "double";
}

export function isNow({ text }: Constant): boolean {
  return text.startsWith("current_");
}

/** Whether no value can lie between the bounds, whatever the day and time zone. */
export function isAbove(min: Constant, max: Constant): boolean {
  if (isNumeric(min)) {
    const [low, high] = [Number(min.text), Number(max.text)];
    return low === high && min.kind === "decimal" && max.kind === "decimal"
      ? scaled(min) > scaled(max)
      : low > high;
  }
  if (isNow(min) || isNow(max)) return false;
  const instant = ({ kind, text }: Constant, time: string): number =>
    Date.parse(
      kind === "date"
        ? `${text}T${time}Z`
        : text.replace(" ", "T").replace(/(?<!Z|[+-]\d\d:\d\d)$/, "Z"),
    );
  return instant(min, "00:00:00") > instant(max, "23:59:59.999");
}

function scaled({ text }: Constant): bigint {
  const [whole, fraction = ""] = text.split(".");
  return BigInt(whole + fraction.padEnd(DECIMAL_DIGITS, "0"));
}

function parseNumber(text: string): Constant | undefined {
  const match = text.match(NUMBER);
  if (!match) return undefined;
  const [, sign, before, after, exponent = "0"] = match;
  const point = before.length + Number(exponent);
  const digits = "0".repeat(Math.max(0, -point)) + (before + after).padEnd(point, "0");
  const whole = digits.slice(0, Math.max(0, point)).replace(/^0+/, "");
  const fraction = digits.slice(Math.max(0, point));
  if (whole.length + fraction.length <= DECIMAL_DIGITS) {
    const magnitude = (whole || "0") + (fraction && `.${fraction}`);
    return { kind: "decimal", text: sign === "-" ? sign + magnitude : magnitude };
  }
  const nearest = Number(text).toExponential();
  const significant = (number: string): string =>
    number.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");
  const isExact = Number.isFinite(Number(text)) && significant(nearest) === significant(digits);
  return isExact ? { kind: "double", text: nearest } : undefined;
}

function parseMoment(text: string): Constant | undefined {
  const [, day, hour, minute, second = ":00", zone = ""] = text.match(MOMENT) ?? [];
  // `Date` rolls 30 February over into March.
  if (!day || !new Date(day).toJSON()?.startsWith(day)) return undefined;
  if (!hour) return { kind: "date", text: day };
  return { kind: "timestamp", text: `${day} ${hour}:${minute}${second}${zone}` };
}
