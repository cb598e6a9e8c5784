// Times whole processes, and prints Markdown tables. It needs GNU time.
import { join } from "node:path";
import { exec, Project, REPOSITORY } from "../support/project.ts";

/** Peers and data are kept here between runs. */
export const CACHE = join(REPOSITORY, ".bench");

/** `--small` shrinks every input, to show that the benchmarks work. Its times mean nothing. */
export const IS_SMALL = Deno.args.includes("--small");
export const sized = (size) => IS_SMALL ? Math.ceil(size / 100) : size;

export function ours(project, command, ...args) {
  return { argv: [Deno.execPath(), "task", "-q", command, "--project", project.root, ...args] };
}

/** A side is `{ argv, cwd, env, code, before, verify }`. `code` is the exit code to expect. */
export async function once({ argv, cwd = REPOSITORY, env, code = 0, before, verify }) {
  using scratch = new Project();
  await before?.();
  const timed = ["-qf", "%M", "-o", scratch.path("kb"), ...argv];
  const start = performance.now();
  const { code: actual, out, err } = await exec("/usr/bin/time", timed, { cwd, env });
  const seconds = (performance.now() - start) / 1000;
  if (actual !== code) {
    throw new Error(`Exit ${actual}: ${argv.join(" ")}\n${(out + err).slice(-3000)}`);
  }
  verify?.({ out, err });
  return { seconds, megabytes: Number(scratch.read("kb")) / 1024, out, err };
}

/** Each side's median of five or three rounds after a warm-up; of one, past `slowSeconds`. */
export async function measure(sides, { slowSeconds = 30 } = {}) {
  const round = () => Array.fromAsync(sides, once);
  const warmUp = (await round()).reduce((sum, { seconds }) => sum + seconds, 0);
  const count = IS_SMALL || warmUp > slowSeconds ? 1 : warmUp > 2 ? 3 : 5;
  const rounds = await Array.fromAsync({ length: count }, round);
  return sides.map((_, side) => median(rounds.map((each) => each[side])));
}

export function median(runs) {
  return runs.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(runs.length / 2)];
}

/** The side, with `folder` removed before each run. */
export function writingTo(folder, side) {
  return { ...side, before: () => exec("rm", ["-rf", folder]) };
}

export const time = ({ seconds }) => `${seconds.toFixed(seconds < 1 ? 3 : 2)} s`;
export const memory = ({ megabytes }) => `${Math.round(megabytes).toLocaleString("en")} MB`;
export const ratio = (slow, fast) => `${(slow.seconds / fast.seconds).toFixed(1)}x`;

export function row(...cells) {
  console.log(`| ${cells.map((cell) => cell.toLocaleString("en")).join(" | ")} |`);
}

export function heading(...cells) {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

/** One broken benchmark should not cost the others' minutes. */
export function reportFailure(error) {
  console.error(error);
  Deno.exitCode = 1;
}
