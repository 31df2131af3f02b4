import { availableParallelism } from "node:os";
import { ensureBuilt, root } from "./build.ts";
import { installTools, testTools } from "./tools.ts";

const [missing] = await Promise.all([installTools(testTools), ensureBuilt()]);
if (missing.length > 0) {
  console.error(`could not install ${missing.join(", ")}; put them on PATH`);
  if (process.env.CI) process.exit(1);
  console.error("the tests that need them are skipped");
}

// Many tests wait on real time, so there is a worker more than there are cores. The timings start the longest first.
const flags = [
  // A line for each pass would bury the cause of a failure.
  "--dots",
  "--timeout=180000",
  `--parallel=${Math.min(availableParallelism() + 1, 8)}`,
  // As in a run without workers, files share their modules. Loading the app anew takes a second each time.
  "--no-isolate",
  "--timings=tests/timings.json",
];
const tests = Bun.spawn([process.execPath, "test", ...flags, ...process.argv.slice(2)], {
  cwd: root,
  // The last tier of the JIT costs the workers more than it gives back. The binary under test keeps it.
  env: { ...process.env, BUN_JSC_useFTLJIT: "0" },
  stdio: ["inherit", "inherit", "inherit"],
});
process.exitCode = await tests.exited;
