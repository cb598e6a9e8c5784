import { explanationOf, severityOf, type TestResult } from "../results.ts";
import { type Markup, markup } from "./markup.ts";

export function junitReport(results: readonly TestResult[]): string {
  const suites = [...Map.groupBy(results, ({ pipeline, flowgroup }) => `${pipeline}.${flowgroup}`)]
    .map(([name, members]) =>
      markup`  <testsuite name="${name}" ${totals(members)}>\n${
        members.map((each) => testCase(each, name))
      }  </testsuite>\n`
    );
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="plumbline" ${
    totals(results)
  }>\n${suites}</testsuites>`.text;
}

function totals(results: readonly TestResult[]): Markup {
  const { fail = [], error = [] } = Object.groupBy(results, ({ status }) => status);
  const time = results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  return markup`tests="${results.length}" failures="${fail.length}" errors="${error.length}" time="${time}"`;
}

function testCase(result: TestResult, suite: string): Markup {
  const { test, status, sample, seconds, at } = result;
  const [{ file, line }] = at.places();
  const rows = sample
    ? [sample.columns, ...sample.rows].map((row) => row.map((cell) => cell ?? "NULL").join(" | "))
    : [];
  const tag = status === "error" ? "error" : "failure";
  const verdict = status === "pass"
    ? ""
    : markup`<${tag} type="${severityOf(result)}" message="${explanationOf(result)}">${
      rows.join("\n")
    }</${tag}>`;
  return markup`    <testcase name="${test.name}" classname="${suite}" file="${file}" line="${line}" time="${
    seconds.toFixed(3)
  }">${verdict}</testcase>\n`;
}
