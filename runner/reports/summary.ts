import { formatPlace } from "../../dsl/source/diagnostic.ts";
import { markup } from "./markup.ts";
import {
  explanationOf,
  gravestFirst,
  rulesOf,
  type Run,
  severityOf,
  shortened,
  tallyOf,
} from "./words.ts";

/** GitHub drops a summary of more than 1 MiB. */
const MOST_TESTS = 100;
const MOST_CHARACTERS = 300;

/**
 * A job summary for GitHub Actions, without sample rows. It is HTML with no blank line, within
 * which users' text is not read as Markdown.
 */
export function jobSummary({ results, project, subject }: Run): string {
  const notable = gravestFirst(results).filter((each) => severityOf(each) !== "pass");
  const rows = notable.slice(0, MOST_TESTS).map((result) => {
    const place = formatPlace(result.at.places()[0]);
    const cells = [
      severityOf(result),
      result.test.name,
      rulesOf(result)[0],
      explanationOf(result),
      place,
    ];
    return markup`<tr>${
      cells.map((cell) => markup`<td>${shortened(cell, MOST_CHARACTERS)}</td>`)
    }</tr>\n`;
  });
  const heading = ["", "Test", "Rule", "Found", "Place"].map((name) => markup`<th>${name}</th>`);
  const more = notable.length - rows.length;
  return markup`<h3>${tallyOf(results)}</h3>
<p>${project} · ${subject}</p>
${rows.length > 0 ? markup`<table><tr>${heading}</tr>\n${rows}</table>\n` : ""}${
    more > 0 ? markup`<p>${more} more are in the log.</p>\n` : ""
  }\n`.text;
}
