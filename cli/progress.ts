import { printable } from "./terminal.ts";

/**
 * Says on standard error what a long run is doing: in place on a terminal, else as log lines. The
 * spinner libraries hide the cursor, and to restore it they exit on Ctrl-C before we can clean up.
 */
export class Progress {
  private readonly isTerminal = Deno.stderr.isTerminal();
  private readonly timer: ReturnType<typeof setInterval>;
  private isShowing = false;

  constructor(status: () => string) {
    const start = Date.now();
    this.timer = setInterval(() => {
      const line = `… ${printable(status())} (${Math.round((Date.now() - start) / 1000)}s)`;
      this.clear();
      this.write(this.isTerminal ? line.slice(0, Deno.consoleSize().columns - 1) : `${line}\n`);
      this.isShowing = this.isTerminal;
    }, this.isTerminal ? 1000 : 5000);
  }

  clear(): void {
    if (this.isShowing) this.write("\r\x1b[K");
    this.isShowing = false;
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    this.clear();
  }

  private write(text: string): void {
    Deno.stderr.writeSync(new TextEncoder().encode(text));
  }
}
