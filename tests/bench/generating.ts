// `generate` and `validate`, beside LHP.
import { equal } from "../support/assert.ts";
import { Project } from "../support/project.ts";
import { heading, measure, memory, ours, ratio, row, sized, time, writingTo } from "./measure.ts";
import { lhp } from "./peers.ts";
import { declaredProject, mixedProject, testOnlyProject } from "./projects.ts";

const SIZES = [1, 500, 10_000].map(sized);

function plumbline(project, command = "generate") {
  return writingTo(project.path("generated"), ours(project, command, "--include-tests"));
}

/** Neither of the other two forms has a counterpart in LHP, so both face its time on actions. */
export async function generate() {
  heading(
    "Tests",
    "LHP",
    "Actions",
    "Faster by",
    "Declared tables",
    "Faster by",
    "TypeScript",
    "Faster by",
  );
  for (const tests of SIZES) {
    using actions = new Project(testOnlyProject(tests));
    using tables = new Project(declaredProject(tests));
    using modules = new Project(testOnlyProject(tests, { syntax: "ts" }));
    equal((await tables.list()).length, tests);
    const forms = [actions, tables, modules].map((project) => plumbline(project));
    const [theirs, ...mine] = await measure([await lhp(actions), ...forms]);
    row(tests, time(theirs), ...mine.flatMap((each) => [time(each), ratio(theirs, each)]));
  }
}

export async function validate() {
  heading("Tests", "With SQL to parse", "LHP", "Plumbline", "Faster by");
  for (const hasSql of [false, true]) {
    for (const tests of SIZES) {
      using project = new Project(testOnlyProject(tests, { hasSql }));
      const sides = [await lhp(project, "validate"), plumbline(project, "validate")];
      const [theirs, mine] = await measure(sides);
      row(tests, hasSql ? "yes" : "no", time(theirs), time(mine), ratio(theirs, mine));
    }
  }
}

export async function mixed() {
  using project = new Project(mixedProject(sized(2800)));
  const [theirs, mine] = await measure([await lhp(project), plumbline(project)], {
    slowSeconds: 4,
  });
  heading("LHP", "Plumbline", "Faster by", "Plumbline's memory");
  row(time(theirs), time(mine), ratio(theirs, mine), memory(mine));
}
