// A result as `run` prints it.
import { ruleOf } from "../dsl/model/words.ts";
import { formatPlace } from "../dsl/source/diagnostic.ts";
import { explanationOf, rulesOf, sampleCells, severityOf } from "../runner/reports/words.ts";
import type { TestResult } from "../runner/results.ts";
import { aligned, colored, printable } from "./terminal.ts";

const MARKS = {
  pass: colored("green", "✓"),
  empty: colored("yellow", "○"),
  warn: colored("yellow", "!"),
  fail: colored("red", "✗"),
  error: colored("red", "?"),
};

export function resultText(result: TestResult): string {
  const { test, at } = result;
  const severity = severityOf(result);
  const [summary, ...more] = explanationOf(result).split("\n").map(printable);
  const heading = `${MARKS[severity]} ${printable(test.name)}  `;
  if (severity === "pass") {
    return heading + colored("dim", [printable(ruleOf(test)), summary].filter(Boolean).join(" · "));
  }
  return [
    heading + (severity === "error" ? "error: " : "") + summary,
    ...more,
    ...rulesOf(result).map(printable),
    ...aligned(sampleCells(result)),
    `at ${printable(formatPlace(at.places()[0]))}`,
  ].join("\n    ");
}
