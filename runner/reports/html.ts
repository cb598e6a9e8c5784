import { tablesOf } from "../../dsl/model/reads.ts";
import { formatPlace } from "../../dsl/source/diagnostic.ts";
import type { Sample } from "../measure.ts";
import type { TestResult } from "../results.ts";
import { Markup, markup } from "./markup.ts";
import {
  explanationOf,
  gravestFirst,
  rulesOf,
  type Run,
  SEVERITIES,
  type Severity,
  severityOf,
  shortened,
  tallyOf,
} from "./words.ts";

export const HTML_START = /^<!doctype html>(\s+<(html|meta) .*)+\s+<title>Plumbline: /;

/** More would bury the other results, so the page then starts without them. */
const MOST_PASSES_SHOWN = 50;

const LABELS: Record<Severity, string> = {
  fail: "failed",
  error: "error",
  warn: "warned",
  empty: "no rows",
  pass: "passed",
};

/** A checked box shows the tests of its severity, and the tables that have one. */
const FILTERS = SEVERITIES.map((severity) =>
  `body:has(#${severity}:checked) :is(section.${severity}, .has-${severity}) { display: block }`
);

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --line: #8884 }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, h3, p { margin: 0; overflow-wrap: anywhere }
h2 { display: inline; font-size: 1.15rem; margin-right: .5rem }
h3 { font-size: 1rem }
nav { position: sticky; top: 0; z-index: 1; background: Canvas; padding: .75rem 0; display: flex; flex-wrap: wrap; gap: .25rem 1.25rem }
label, summary { cursor: pointer }
details { border-top: 1px solid var(--line); padding: .75rem 0 }
section { border-left: 4px solid var(--tone); padding: .1rem 1rem; margin: .75rem 0 }
@supports selector(:has(a)) { details, section { display: none } }
${FILTERS.join("\n")}
.fail { --tone: #c62828 } .error { --tone: #7b1fa2 } .warn { --tone: #a15c00 } .empty { --tone: #546e7a } .pass { --tone: #2e7d32 }
.badge { background: var(--tone); color: #fff; border-radius: 4px; padding: 2px 6px; font-size: .75rem; font-weight: bold; text-transform: uppercase; white-space: nowrap }
.quiet, i { opacity: .7; font-size: .85rem }
.explanation, td { white-space: pre-wrap }
.rows { overflow-x: auto; margin: .5rem 0 }
table { border-collapse: collapse; font: .85rem ui-monospace, monospace }
th, td { border: 1px solid var(--line); padding: .25rem .6rem; text-align: left }
.offending { background: color-mix(in srgb, var(--tone) 18%, transparent) }
`);

/** One page that needs no script and no network, by table, with the gravest results first. */
export function htmlReport({ results, startedAt, project, subject }: Run): string {
  const sorted = gravestFirst(results);
  const tables = Map.groupBy(sorted, ({ test }) => tablesOf(test)[0] ?? "Queries");
  const filters = [...Map.groupBy(sorted, severityOf)].map(([severity, { length }], index) => {
    const isShown = severity !== "pass" || index === 0 || length <= MOST_PASSES_SHOWN;
    const box = markup`<input type="checkbox" id="${severity}"${isShown ? " checked" : ""}>`;
    return markup`<label class="${severity}">${box} ${badge(severity)} ${length}</label>`;
  });
  const time = startedAt.toISOString().replace(/T(.{8}).*/, " $1 UTC");
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Plumbline: ${tallyOf(results)}</title>
<style>${STYLE}</style>
<header><h1>Data tests</h1><p>${tallyOf(results)}</p>
<p class="quiet">${[project, subject, time].join(" · ")}</p></header>
<nav>${filters}</nav>
${[...tables].map(([name, members]) => group(name, members))}</html>`.text;
}

function badge(severity: Severity): Markup {
  return markup`<span class="badge">${LABELS[severity]}</span>`;
}

function group(table: string, results: readonly TestResult[]): Markup {
  const classes = [...new Set(results.map(severityOf))].map((severity) => `has-${severity}`);
  return markup`<details open class="${classes.join(" ")}">
<summary><h2>${table}</h2> <span class="quiet">${tallyOf(results)}</span></summary>
${results.map(section)}</details>\n`;
}

function section(result: TestResult): Markup {
  const { test, sample, at } = result;
  const severity = severityOf(result);
  return markup`<section class="${severity}">
<h3>${badge(severity)} ${test.name}</h3>
<p class="quiet">${[...rulesOf(result), formatPlace(at.places()[0])].join(" · ")}</p>
<p class="explanation">${explanationOf(result)}</p>${sample && rowsTable(sample)}
</section>\n`;
}

function rowsTable({ columns, rows, offending }: Sample): Markup {
  const marks = columns.map((name) => offending.includes(name) ? markup` class="offending"` : "");
  const line = (tag: string, values: Sample["rows"][number]): Markup => {
    const shown = values.map((value) =>
      value === null ? markup`<i>NULL</i>` : shortened(value, 1000)
    );
    const cells = shown.map((value, index) => markup`<${tag}${marks[index]}>${value}</${tag}>`);
    return markup`<tr>${cells}</tr>`;
  };
  const body = rows.map((row) => line("td", row));
  return markup`<div class="rows"><table>${line("th", columns)}${body}</table></div>`;
}
