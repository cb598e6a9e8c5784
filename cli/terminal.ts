// How the commands lay out what they print.
import { styleText } from "node:util";

/** Users' text on one line, where it cannot move the cursor. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (control) => JSON.stringify(control).slice(1, -1).replace(/\p{Cc}/u, "?"),
  );
}

/** Lines with their cells aligned. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, cell.length));
  }
  widths[widths.length - 1] = 0;
  return cells.map((row) => row.map((cell, i) => cell.padEnd(widths[i])).join("  ").trimEnd());
}

export function colored(color: "red" | "green" | "yellow" | "dim", text: string): string {
  if (Deno.noColor || !Deno.stdout.isTerminal()) return text;
  return styleText(color, text, { validateStream: false });
}
