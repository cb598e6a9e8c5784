// The command line without the cost of a process, for what does not depend on one.
import { format } from "node:util";
import { main } from "../../cli/main.ts";
import * as support from "../support/project.ts";

/** One at a time, since it borrows the console. */
export async function plumbline(...args) {
  const { log, error } = console;
  const printed = { out: "", err: "" };
  console.log = (...values) => printed.out += `${format(...values)}\n`;
  console.error = (...values) => printed.err += `${format(...values)}\n`;
  try {
    return { code: await main(args), ...printed };
  } finally {
    Object.assign(console, { log, error });
  }
}

export class Project extends support.Project {
  task(command, ...args) {
    return plumbline(command, "--project", this.root, ...args);
  }
}
