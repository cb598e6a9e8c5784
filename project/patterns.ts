// @ts-types="npm:@types/picomatch@4.0.2"
import picomatch from "npm:picomatch@4.0.7";

/** Matches shell-style patterns in which, as in LHP, `*` also crosses `/`. */
export function matcher(pattern: string): (text: string) => boolean {
  const matches = picomatch(pattern, { bash: true, dot: true, nocase: true, nonegate: true });
  return (text) => text === pattern || matches(text);
}

/** The folder beneath which everything that `pattern` matches lies. */
export function baseOf(pattern: string): string {
  const { base, isGlob } = picomatch.scan(pattern);
  return isGlob ? base : base.replace(/\/?[^/]*$/, "");
}
