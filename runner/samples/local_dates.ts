// Dates as spreadsheets save them: 31/01/2024, 1/31/2024, 31.01.2024, 2024/01/31 or 31 Jan 2024.
import type { Database } from "../duckdb/database.ts";
import { textList } from "../duckdb/sql.ts";

const EITHER_ORDER = ["%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y"];
const ORDERS = [["%d/%m/%Y", "%d-%m-%Y"], ["%m/%d/%Y", "%m-%d-%Y"]];
const TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"];

/**
 * The column `value` of `source`, respelt as 2024-01-31. There is none unless every value is such
 * a date, and one of them settles whether the day or the month comes first.
 */
export async function respeltDates(
  value: string,
  source: string,
  database: Database,
): Promise<{ value: string; hasTimes: boolean } | undefined> {
  const parse = (value: string, order: readonly string[]): string => {
    const formats = [...order, ...EITHER_ORDER].flatMap((day) => TIMES.map((time) => day + time));
    // A year of two digits would be taken for one in the first century.
    return `CASE WHEN regexp_matches(${value}, '\\d{4}')
      THEN try_strptime(trim(${value}), ${textList(formats)}) END`;
  };
  const { rows: [[isDayFirst, isMonthFirst, areAlike, hasTimes]] } = await database.query<
    boolean[]
  >(`
    SELECT count(a) = count(*), count(b) = count(*), bool_and(a = b), bool_or(v LIKE '%:%')
    FROM (SELECT v, ${parse("v", ORDERS[0])} AS a, ${parse("v", ORDERS[1])} AS b
      FROM (SELECT DISTINCT ${value} AS v FROM ${source}) WHERE v IS NOT NULL)`);
  if (isDayFirst === isMonthFirst && !(isDayFirst && areAlike)) return undefined;
  return { value: `CAST(${parse(value, ORDERS[isDayFirst ? 0 : 1])} AS VARCHAR)`, hasTimes };
}
