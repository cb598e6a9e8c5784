// Valid YAML that does not mean what it seems to.
import { lexemesOf } from "../sql/lexer.ts";
import { quoted } from "./diagnostic.ts";
import type { Slip } from "./located.ts";

type Finding = Omit<Slip, "path">;

/** A key in `{ }` that has no colon after it. */
export function loneKeySlip(key: string, isFirst: boolean): Finding {
  const cause = /^\w+:\S/.test(key)
    ? "Put a space after the colon."
    : isFirst
    ? "Write a list in [ ], and put quotes around text that starts with {."
    : "In { }, a comma ends a value: write a list in [ ], and put quotes around text with a comma.";
  return { message: `YAML reads ${quoted(key)} as a key without a value. ${cause}`, part: "key" };
}

export const TAG_HINT = 'Put quotes around a value that starts with "!", or write NOT.';

export const TAG_SLIP: Finding = {
  message: `YAML reads the "!" before this value as a tag, and drops it. ${TAG_HINT}`,
  part: "value",
};

/** `folded` is a scalar's value, and `unfolded` what it would be with its line breaks kept. */
export function swallowedLineSlip(folded: string, unfolded: string): Finding | undefined {
  const [read, meant] = [folded, unfolded].map(lexemesOf);
  const [codeRead, codeMeant] = [read, meant].map((lexemes) =>
    lexemes.filter(({ kind }) => kind !== "comment").length
  );
  if (codeRead === codeMeant) return undefined;
  const comment = meant.find(({ text }, index) =>
    text.startsWith("--") && text.trim() !== read[index]?.text.trim()
  );
  return {
    message: "YAML joins these lines, so the -- comment swallows the SQL after it. " +
      'Start the value with "|", or write the comment as /* … */.',
    part: { text: comment?.text ?? "--" },
    isInSqlOnly: true,
  };
}
