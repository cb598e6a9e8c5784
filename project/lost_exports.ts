// Exports that hold tests which no flowgroup of the project runs.
import { callSiteOf } from "../dsl/builders/call_site.ts";
import { looksLikeTable, looksLikeTest } from "../dsl/resolve/lost_tests.ts";
import { childOf, isMapping } from "../dsl/source/located.ts";

export type Module = Readonly<Record<string, unknown>>;

export function isFlowgroup(value: unknown): boolean {
  return ["pipeline", "actions", "tables"].some((key) => childOf(value, key));
}

function testsOf(flowgroup: unknown): unknown[] {
  return ["actions", "tables"].flatMap((key) => childOf(flowgroup, key) ?? []);
}

/** A builder's methods make new ones, which all keep the place of the first. */
function identityOf(test: unknown): unknown {
  return callSiteOf(test) ?? test;
}

function isTest(value: unknown): boolean {
  const fields = isMapping(value) && callSiteOf(value) && JSON.parse(JSON.stringify(value));
  return looksLikeTest(fields) || looksLikeTable(fields);
}

export class RunningTests {
  private readonly identities: ReadonlySet<unknown>;

  constructor(flowgroups: readonly unknown[]) {
    this.identities = new Set(flowgroups.flatMap(testsOf).map(identityOf));
  }

  /** Each export with tests that do not run, and the value that holds them. A helper may offer single tests. */
  lostIn(module: Module, isHelper: boolean): [name: string, value: unknown][] {
    const isLost = (test: unknown): boolean => !this.identities.has(identityOf(test));
    const holdsLost = (value: unknown): boolean =>
      childOf(value, "flowgroup")
        ? testsOf(value).some(isLost)
        : !isHelper && isLost(value) && isTest(value);
    return Object.entries(module).flatMap(([name, value]): [string, unknown][] => {
      const isCollection = typeof value === "object" && value && !callSiteOf(value);
      const lost = [value, ...isCollection ? Object.values(value) : []].find(holdsLost);
      return lost ? [[name, lost]] : [];
    });
  }
}
