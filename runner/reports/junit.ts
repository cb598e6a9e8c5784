import { explanationOf, severityOf, type TestResult } from "../results.ts";
import { type Markup, markup } from "./markup.ts";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

export function junitReport(results: readonly TestResult[]): string {
  const groups = Map.groupBy(results, ({ pipeline, flowgroup }) => `${pipeline}.${flowgroup}`);
  const suites = [...groups].map(([name, members]) => {
    const cases = members.map((each) => testCase(each, name));
    return markup`  <testsuite name="${name}" ${totals(members)}>\n${cases}  </testsuite>\n`;
  });
  const root = markup`<testsuites name="plumbline" ${totals(results)}>\n${suites}</testsuites>`;
  return `${DECLARATION}\n${root.text}`;
}

function totals(results: readonly TestResult[]): Markup {
  const { fail = [], error = [] } = Object.groupBy(results, ({ status }) => status);
  const time = results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  return markup`tests="${results.length}" failures="${fail.length}" errors="${error.length}" time="${time}"`;
}

function testCase(result: TestResult, suite: string): Markup {
  const [{ file, line }] = result.at.places();
  const name = markup`name="${result.test.name}" classname="${suite}"`;
  const details = markup`file="${file}" line="${line}" time="${result.seconds.toFixed(3)}"`;
  const body = result.status === "pass" ? "" : problem(result);
  return markup`    <testcase ${name} ${details}>${body}</testcase>\n`;
}

function problem(result: TestResult): Markup {
  const { status, sample } = result;
  const rows = sample ? [sample.columns, ...sample.rows] : [];
  const text = rows.map((row) => row.map((cell) => cell ?? "NULL").join(" | ")).join("\n");
  const tag = status === "error" ? "error" : "failure";
  const message = explanationOf(result);
  return markup`<${tag} type="${severityOf(result)}" message="${message}">${text}</${tag}>`;
}
