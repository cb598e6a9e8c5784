import { lexemesOf, replaceLexemes } from "../../dsl/sql/lexer.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { Random } from "../support/random.ts";

Deno.test("SQL is split as Spark splits it", () => {
  const expected = [
    ["string", "'it''s \\' -- no'"],
    ["string", 'r"\\"'],
    ["quotedName", "`a``b'`"],
    ["comment", "/* a /* b */ ' */"],
    ["number", "1.5e-3BD"],
    ["number", ".5"],
    ["word", "1st"],
    ["word", "größe"],
    ["symbol", "<=>"],
    ["comment", "-- one \\\ntwo '"],
    ["unclosed", "'open /* end"],
  ];
  const lexemes = lexemesOf(expected.map(([, text]) => text).join("\n"));
  deepEqual(lexemes.map(({ kind, text }) => [kind, text]), expected);
});

Deno.test("no text is lost between the lexemes", () => {
  const random = new Random(1);
  for (let round = 0; round < 2000; round++) {
    const sql = random.text() + random.text();
    equal(replaceLexemes(sql, ({ text }) => text), sql);
    equal(replaceLexemes(sql, () => "").trim(), "");
  }
});
