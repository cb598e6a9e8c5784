import { formatPlace } from "../../dsl/source/diagnostic.ts";
import { tablesOf } from "../../dsl/model/reads.ts";
import type { Sample } from "../engine.ts";
import { explanationOf, severityOf, tallyOf, type TestResult } from "../results.ts";
import { Markup, markup } from "./markup.ts";

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --line: #8884 }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, p { margin: 0; overflow-wrap: anywhere }
h2 { font-size: 1rem }
header { margin-bottom: 1.5rem }
section { border-left: 4px solid var(--tone); padding: .25rem 1rem; margin: .75rem 0 }
.fail { --tone: #c62828 } .error { --tone: #7b1fa2 } .warn { --tone: #a15c00 } .pass { --tone: #2e7d32 }
.badge { background: var(--tone); color: #fff; border-radius: 4px; padding: 2px 6px; font-size: .75rem; text-transform: uppercase }
.quiet, i { opacity: .65; font-size: .85rem }
.explanation, td { white-space: pre-wrap }
.rows { overflow-x: auto; margin: .5rem 0 }
table { border-collapse: collapse; font: .85rem ui-monospace, monospace }
th, td { border: 1px solid var(--line); padding: .25rem .6rem; text-align: left }
`);

/** One page that needs no script and no network, with the gravest results first. */
export function htmlReport(results: readonly TestResult[]): string {
  const { fail = [], error = [], warn = [], pass = [] } = Object.groupBy(results, severityOf);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Plumbline: ${tallyOf(results)}</title>
<style>${STYLE}</style>
<header><h1>Data tests</h1><p>${tallyOf(results)}</p></header>
${[fail, error, warn, pass].flat().map(section)}</html>`.text;
}

function section(result: TestResult): Markup {
  const { test, sample, at } = result;
  const severity = severityOf(result);
  const facts = [test.description, tablesOf(test).join(", "), formatPlace(at.places()[0])];
  return markup`<section class="${severity}">
<h2><span class="badge">${severity}</span> ${test.name}</h2>
<p class="quiet">${facts.filter(Boolean).join(" · ")}</p>
<p class="explanation">${explanationOf(result)}</p>${sample && rowsTable(sample)}
</section>\n`;
}

function rowsTable({ columns, rows }: Sample): Markup {
  const body = rows.map((row) =>
    markup`<tr>${row.map((cell) => markup`<td>${cell ?? markup`<i>NULL</i>`}</td>`)}</tr>`
  );
  const head = columns.map((name) => markup`<th>${name}</th>`);
  return markup`<div class="rows"><table><tr>${head}</tr>${body}</table></div>`;
}
