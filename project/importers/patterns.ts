// Regular expressions of ECMAScript, RE2 and POSIX, as Java reads them.
import { skip } from "./findings.ts";

/** Other engines give these a meaning that Java lacks, or reads differently. */
const FOREIGN = /^(?:\\[vmMyY0<>]|\\u\{|\\[pP]\{(?![A-Z][a-z]?\})|\[\^?\]|\(\?P)/;
const PART = /\\[pPu]\{\w*\}?|\\.|\[\^?\]|\(\?P|\[(?:\[:\w+:\]|\\.|[^\]\\])*\]/gs;
const POSIX_CLASSES = new Map(Object.entries({
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@\\[-`{-~",
  space: "\\s",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
}));

export function javaPattern(pattern: string): string {
  return pattern.replace(PART, (part) => {
    if (FOREIGN.test(part)) refuse(part);
    return part.startsWith("[") ? `[${javaClass(part.slice(1))}` : part;
  });
}

/** In Java alone, `[` and `&&` are operators inside a class. */
function javaClass(members: string): string {
  return members.replace(/\\.|\[:(\w+):\]|\[|&(?=&)/gs, (part, name?: string) => {
    if (name) return POSIX_CLASSES.get(name) ?? refuse(part);
    return part.length === 1 ? `\\${part}` : part;
  });
}

function refuse(part: string): never {
  return skip(`Its pattern has ${part}, which Java does not read the same way.`);
}
