import { startBinary } from "#tests/support/binary.ts";
import type { Json } from "#tests/support/caller.ts";
import { checkedProjects } from "#tests/support/checks.ts";
import { tempDir } from "#tests/support/files.ts";
import { median, medianTime, timeOnce } from "../measure.ts";
import type { Suite } from "../suite.ts";

const fileCount = 1000;
const unit = "ms";

function repositoryFiles(): Record<string, string> {
  const sources = Array.from({ length: fileCount }, (_, index) => [
    `src/${index % 40}/${index}.ts`,
    `export const value${index} = "${Bun.SHA256.hash(String(index), "hex")}";\n`.repeat(30),
  ]);
  return { ...Object.fromEntries(sources), Makefile: ".PHONY: test plain\ntest plain:\n\t@true\n" };
}

/** The median time of going to Done, without that of coming back. */
async function closingTime(close: () => Promise<unknown>, reopen: () => Promise<unknown>): Promise<number> {
  const times = [];
  for (let round = 0; round < 30; round++) {
    times.push(await timeOnce(close));
    await reopen();
  }
  return median(times);
}

async function passing(run: Promise<Json>): Promise<void> {
  const { state } = await run;
  if (state !== "ok") throw new Error(`a check ended ${state}`);
}

export default {
  async run(report): Promise<void> {
    await using server = await startBinary();
    const { agent, setUp } = await checkedProjects(server);
    const { folder, repo, task } = await setUp(repositoryFiles());
    const [free, inFolder, onBranch] = [await task({ checks: [] }), await task(), await task()];
    await repo.push("fix", { "src/fix.ts": "" });
    await onBranch.link("fix");
    // As in any checkout that is in use, the index knows its files' times.
    await repo.git("status");

    const plain = await medianTime(20, () =>
      passing(agent.call("run_job", { folder, job: "plain", wait: 50 })),
    );
    report({
      name: `No-op check in a repository of ${fileCount} files`,
      value: await medianTime(20, () => passing(inFolder.run())),
      unit,
      baseline: { name: "plain run", value: plain },
    });
    const clone = (): Promise<string> =>
      repo.git("clone", "--quiet", "--depth=1", "--branch=fix", `file://${repo.origin}`, tempDir());
    report({
      name: "The same on a branch, with its fetch and worktree",
      value: await medianTime(10, () => passing(onBranch.run())),
      unit,
      baseline: { name: "plain run and git clone --depth=1", value: plain + (await medianTime(10, clone)) },
    });

    const reopening = (taskId: string) => () => agent.call("update_task", { taskId, status: "To Do" });
    const closing = { name: "without checks", value: await closingTime(free.close, reopening(free.taskId)) };
    const reading = { name: "without checks", value: await medianTime(100, () => free.get()) };
    const cases = { "a check in its folder": inFolder, "a check on a branch of a local origin": onBranch };
    for (const [what, { taskId, close, get }] of Object.entries(cases)) {
      const value = await closingTime(close, reopening(taskId));
      report({ name: `update_task to Done, with ${what}`, value, unit, baseline: closing });
      report({
        name: `get_task, with ${what}`,
        value: await medianTime(50, () => get()),
        unit,
        baseline: reading,
      });
    }

    const renaming = (taskId: string): Promise<number> =>
      medianTime(100, (index) => agent.call("update_task", { taskId, name: `Name ${index}` }));
    report({
      name: "Any other update_task, with a check",
      value: await renaming(inFolder.taskId),
      unit,
      baseline: { name: "without checks", value: await renaming(free.taskId) },
    });
  },
} satisfies Suite;
