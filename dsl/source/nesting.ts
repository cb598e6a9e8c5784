// The parser holds about 150 bytes for each value before it comes to a fault. So in a large text,
// nesting past the limit is looked for beforehand, without parsing.

const MARK =
  /^ *(?:[-?] +)*(?=[^\s#])|(?<=[[{,:]\s{0,9})(?:"(?:[^"\\\n]|\\.){0,999}"|'[^'\n]*')|[[\]{}]/gm;
const STARTS_VALUE = /(?:^|[[{,:?-]|[&!]\S*)\s*$/;

/** Where `text` nests deeper than `limit`, by brackets or by indentation. */
export function tooDeepAt(text: string, limit: number): number | undefined {
  const indents: number[] = [];
  let brackets = 0;
  const indentTo = (column: number): void => {
    while (indents.at(-1)! >= column) indents.pop();
    indents.push(column);
  };
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    if (mark === "]" || mark === "}") brackets = Math.max(0, brackets - 1);
    else if (mark === "[" || mark === "{") {
      if (STARTS_VALUE.test(text.slice(Math.max(0, index - 20), index))) brackets++;
    } else if (!/^["']/.test(mark)) {
      // An item of a block list ends whatever only looked like a bracket.
      if (mark.trim() !== "") brackets = 0;
      for (const dash of mark.slice(0, 10 * limit).matchAll(/\S/g)) indentTo(dash.index);
      indentTo(mark.length);
    }
    if (indents.length + brackets > limit) return index;
  }
}
