// JUnit XML as GitLab reads it: any <failure> is a failed test, only an element's text is shown,
// a repeated name is dropped, and a file must stay under 30 MB.
import { ruleOf } from "../../dsl/model/words.ts";
import type { TestResult } from "../results.ts";
import { type Markup, markup } from "./markup.ts";
import {
  explanationOf,
  failsRun,
  rulesOf,
  type Run,
  sampleCells,
  severityOf,
  shortened,
} from "./words.ts";

export const JUNIT_START = /^<\?xml .*\s+<testsuites name="plumbline" /;

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';
/** In characters, for the details of all tests. Escaped, one may take five bytes. */
const DETAILS_BUDGET = 4_000_000;

export function junitReport({ results, strict }: Run): string {
  const namesakes = Map.groupBy(results, ({ test }) => test.name);
  const most = DETAILS_BUDGET / results.filter((each) => severityOf(each) !== "pass").length;

  const testCase = (result: TestResult): Markup => {
    const { test, checked, seconds } = result;
    const [{ file, line }] = result.at.places();
    const suite = suiteOf(result);
    const name = namesakes.get(test.name)!.length > 1 ? `${suite}.${test.name}` : test.name;
    const properties = Object.entries({ rule: ruleOf(test), checked })
      .filter(([, value]) => value !== null)
      .map(([name, value]) => markup`<property name="${name}" value="${value}"/>`);
    const place = markup`file="${file}" line="${line}" time="${seconds.toFixed(3)}"`;
    const body = markup`<properties>${properties}</properties>${details(result, strict, most)}`;
    return markup`    <testcase name="${name}" classname="${suite}" ${place}>${body}</testcase>\n`;
  };
  const suites = [...Map.groupBy(results, suiteOf)].map(([name, members]) => {
    const opening = markup`<testsuite name="${name}" ${totals(members, strict)}>`;
    return markup`  ${opening}\n${members.map(testCase)}  </testsuite>\n`;
  });
  const opening = markup`<testsuites name="plumbline" ${totals(results, strict)}>`;
  return `${DECLARATION}\n${markup`${opening}\n${suites}</testsuites>`.text}`;
}

function suiteOf({ pipeline, flowgroup }: TestResult): string {
  return `${pipeline}.${flowgroup}`;
}

/** The report fails the same tests as the exit code does. */
function tagOf(result: TestResult, strict: boolean): "error" | "failure" | "system-out" {
  if (result.status === "error") return "error";
  return failsRun(result, strict) ? "failure" : "system-out";
}

function totals(results: readonly TestResult[], strict: boolean): Markup {
  const { failure = [], error = [] } = Object.groupBy(results, (each) => tagOf(each, strict));
  const time = results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  return markup`tests="${results.length}" failures="${failure.length}" errors="${error.length}" time="${time}"`;
}

function details(result: TestResult, strict: boolean, most: number): Markup | undefined {
  const severity = severityOf(result);
  if (severity === "pass") return;
  const explanation = explanationOf(result);
  const rows = sampleCells(result).map((row) => row.join(" | "));
  const text = shortened([explanation, ...rulesOf(result), ...rows].join("\n"), most);
  const tag = tagOf(result, strict);
  if (tag === "system-out") return markup`<${tag}>${text}</${tag}>`;
  const message = shortened(explanation, 200);
  return markup`<${tag} type="${severity}" message="${message}">${text}</${tag}>`;
}
