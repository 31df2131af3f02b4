/**
 * The process that owns one run: its PTY, its recording and its exit. It outlives the server, so a
 * restart loses no run, and it reads the PTY, so a flood of output cannot stall HTTP.
 */
import { readFileSync, renameSync, writeFileSync, writeSync } from "node:fs";
import { Batcher } from "./batcher.ts";
import { type Child, Lost } from "./child.ts";
import { listenForOrders } from "./control.ts";
import { expectConfined, startLocal } from "./local.ts";
import { Masker } from "./masker.ts";
import { adoptOrphans } from "./process-tree.ts";
import { type Assignment, type Ending, type Exit, files, type Order } from "./protocol.ts";
import { Recorder } from "./recorder.ts";

const gracePeriod = 10_000;
const cannotStart = 127;
const noticeLimit = 10;

adoptOrphans();
if (process.argv[3] === "confined") expectConfined();
const assignment: Assignment = JSON.parse(readFileSync(0, "utf8") || process.exit());
process.chdir(assignment.dir);
// Before any order can come, as orders need a child to go to.
const startChild = assignment.far
  ? await (await import("./far/far-child.ts")).prepareFar(assignment.far)
  : startLocal;
const recorder = new Recorder(assignment.cap, assignment.size);
const masker = new Masker(assignment.secrets);
const control = listenForOrders(assignment.key, obey);
const batcher = new Batcher(recordOutput);

const notices: string[] = [];
let child: Child | undefined;
let ending: Ending | undefined;
let error: string | undefined;
let lost = false;
let killAt = Number.POSITIVE_INFINITY;
let awaitsEcho = false;
let treeGone: Promise<void> | undefined;

/** A full disk costs the rest of the recording, and not the job. */
function record(write: () => void): void {
  try {
    if (!error) write();
  } catch (thrown) {
    error = `the recording stops early: ${(thrown as Error).message}`;
  }
  control.wake();
}

function recordOutput(bytes: Uint8Array): void {
  record(() => {
    recorder.append(masker.push(bytes));
    if (awaitsEcho) recorder.append(masker.releaseEcho());
  });
  awaitsEcho = false;
}

function obey(order: Order): void {
  if ("end" in order) end(order.end);
  else if ("input" in order) {
    batcher.hurry();
    awaitsEcho = true;
    child?.type(Buffer.from(order.input, "base64"));
  } else if ("resize" in order) {
    batcher.flush();
    child?.resize(order.resize);
    record(() => recorder.resize(order.resize));
  }
}

function end(how: Ending): void {
  if (how === "killed" || !ending) ending = how;
  killAt = Math.min(killAt, performance.now() + (how === "killed" ? 0 : gracePeriod));
  if (child) treeGone ??= endTree(child);
}

async function endTree(tree: Child): Promise<void> {
  if (ending !== "killed") {
    await tree.signal(assignment.stopSignal);
    await tree.signal("SIGCONT");
  }
  for (let pause = 2; await tree.signal(performance.now() < killAt ? 0 : "SIGKILL"); pause *= 2) {
    await Bun.sleep(Math.min(pause, 100));
  }
}

async function runCommand(): Promise<number> {
  const { timeoutSeconds } = assignment;
  child = startChild(assignment, {
    output: (bytes) => batcher.push(bytes),
    notice: (text) => notices.push(text),
  });
  const deadline = timeoutSeconds ? setTimeout(() => end("timeout"), timeoutSeconds * 1000) : undefined;
  try {
    return await child.exited;
  } finally {
    clearTimeout(deadline);
    await treeGone;
    await child.settle();
    batcher.flush();
    record(() => recorder.append(masker.flush()));
  }
}

function explainFailure(thrown: Error): number {
  // A far machine's complaint may repeat anything.
  const cause = String(
    Buffer.concat([Buffer.from(masker.push(Buffer.from(thrown.message))), masker.flush()]),
  );
  lost = thrown instanceof Lost;
  // A command that is lost may be in the middle of a line.
  const text = `${lost ? "\n" : ""}task-ui: ${cause}\n`;
  record(() => recorder.append(Buffer.from(text.replace(/\r?\n/g, "\r\n"))));
  error = cause;
  return cannotStart;
}

/** Only this process knows how the run ended, so on a full disk it waits for room. */
async function storeExit(exit: Exit): Promise<void> {
  for (;;) {
    try {
      writeFileSync(`${files.exit}.draft`, JSON.stringify(exit), { mode: 0o600 });
      return renameSync(`${files.exit}.draft`, files.exit);
    } catch (thrown) {
      if (!["ENOSPC", "EDQUOT"].includes(String((thrown as NodeJS.ErrnoException).code))) throw thrown;
      await Bun.sleep(500);
    }
  }
}

try {
  writeSync(1, "listening\n");
} catch {
  // The server has died since it started this process. The next one connects without being told.
}

const code = await runCommand().catch(explainFailure);
const exit: Exit = {
  code,
  endedAt: new Date().toISOString(),
  ending,
  error,
  lost,
  notices: notices.slice(0, noticeLimit),
};
try {
  await storeExit(exit);
  control.close();
  recorder.sync();
} finally {
  process.exit();
}
