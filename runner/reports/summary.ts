import { ruleOf } from "../../dsl/model/words.ts";
import { formatPlace } from "../../dsl/source/diagnostic.ts";
import { type Markup, markup } from "./markup.ts";
import { explanationOf, gravestFirst, type Run, severityOf, shortened, tallyOf } from "./words.ts";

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
    const { test, at } = result;
    const texts = [severityOf(result), test.name, ruleOf(test), explanationOf(result)];
    return row("td", [...texts, formatPlace(at.places()[0])]);
  });
  const heading = row("th", ["", "Test", "Rule", "Found", "Place"]);
  const more = notable.length - rows.length;
  const parts = [
    markup`<h3>${tallyOf(results)}</h3>\n<p>${project} · ${subject}</p>\n`,
    rows.length > 0 ? markup`<table>${heading}${rows}</table>\n` : "",
    more > 0 ? markup`<p>${more} more are in the log.</p>\n` : "",
  ];
  return markup`${parts}\n`.text;
}

function row(tag: string, texts: readonly string[]): Markup {
  const cells = texts.map((text) => markup`<${tag}>${shortened(text, MOST_CHARACTERS)}</${tag}>`);
  return markup`<tr>${cells}</tr>\n`;
}
