import { parseYaml } from "../../mod.ts";
import { escapeTokens } from "../../dsl/resolve/tokens.ts";
import { equal } from "../support/assert.ts";
import { group, unique } from "../support/project.ts";
import { Random } from "../support/random.ts";

const DEFINED = { x: "token", 3: "three", L: "letter", "a.b": "dotted" };

function resolved(description, tokens = {}, variables = {}) {
  const text = JSON.stringify(group([unique("t", { description })], { variables }));
  return parseYaml(text, { tokens })[0].actions[0].description;
}

Deno.test("each kind of token can be written literally", () => {
  equal(
    resolved("${literal:${x}} ${literal:%{x}} ${literal:{x}} $${x} '%%{x}%'", DEFINED, { x: "v" }),
    "${x} %{x} {x} ${x} '%v%'",
  );
});

Deno.test("the braces of a pattern are text, whatever is defined", () => {
  const pattern = String.raw`[0-9]{3} a{1,3} \p{L} \P{IsLatin} \x{1F600} \{x\}`;
  equal(resolved(pattern, DEFINED), pattern);
  equal(escapeTokens(pattern), pattern);
});

Deno.test("escaped text resolves to itself, whatever is defined", () => {
  const random = new Random(1);
  const pieces = [..."$$%%{{}}x3L\\p \n", "{x}", "{y}", "{a.b}", "literal:", "name:", "secret:"];
  for (let round = 0; round < 3000; round++) {
    const text = random.several(() => random.pick(pieces), random.pick([2, 3, 5, 9])).join("");
    if (text.trim() === "") continue;
    const variables = random.pick([{}, DEFINED, { x: ["list"] }]);
    equal(resolved(escapeTokens(text), random.pick([{}, DEFINED]), variables), text);
  }
});
