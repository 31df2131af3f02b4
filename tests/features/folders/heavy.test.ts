import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { startBinary } from "#tests/support/binary.ts";
import { writeFiles } from "#tests/support/files.ts";
import { until } from "#tests/support/until.ts";
import { runner, workspace } from "./workspace.ts";

/** Makes a file too large to be parsed between two requests. */
const ballast = `# ${"ballast ".repeat(10)}\n`.repeat(400);

const everyKind = {
  "app/Makefile": `${ballast}include more.mk\nNAME ?= x\n## Builds\nbuild:\n\techo $(NAME)\n`,
  "app/more.mk": "more:\n",
  "app/justfile": `${ballast}greet who="you":\n    echo {{who}}\n`,
  "app/Taskfile.yml": `${ballast}version: "3"\ntasks:\n  "deploy-*":\n    cmds: [echo]\n`,
  "app/atkins.yml": `${ballast}vars: {a: b}\njobs:\n  pipe:\n    steps: ["echo \${{ a }}"]\n`,
  "app/package.json": '{"scripts": {"lint": "x"}}',
  "app/composer.json": "{",
};

function readersOf(pid: number) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return children
    .filter((child) => readFileSync(`/proc/${child}/cmdline`, "utf8").includes("discover"))
    .map(Number);
}

test("a directory that another process has read gives the same jobs, errors and commands", async () => {
  const [here, elsewhere] = [workspace(everyKind), workspace(everyKind)];
  await elsewhere.folders.settle({ folder: "app" });
  expect(readersOf(process.pid)).not.toBeEmpty();

  expect(elsewhere.ids("app")).toEqual(["pipe", "deploy-*", "greet", "more", "build", "lint"]);
  expect(elsewhere.at("app")).toEqual(here.at("app"));
  const calls = { pipe: ["a=c"], "deploy-eu": [], greet: ["me"], build: ["NAME=y"], lint: ["--fix"] };
  for (const [job, args] of Object.entries(calls)) {
    const [ours, theirs] = [here, elsewhere].map(({ resolve, root }) =>
      resolve(job, args, runner, "app").command.join(" ").replaceAll(root, ""),
    );
    expect(theirs).toBe(ours);
  }
});

test("a job that has just been added to a large file is not refused while the file is being read", async () => {
  const { folders, root, resolve, ids } = workspace({ Makefile: `${ballast}old:\n` });
  await folders.settle({ folder: "_" });
  writeFiles(root, { Makefile: `${ballast}new:\n`, "inner/Makefile": "own:\n" });
  expect(ids()).toEqual(["old"]);
  expect(resolve("new").command).toEqual(["make", "new"]);
  expect(resolve("own", [], runner, "inner").path).toBe("inner");
});

test("the binary runs a large file as it is now, also once its reader has been killed", async () => {
  const makefile = (job: string) => ({ "app/Makefile": `${ballast}${job}:\n\t@echo ${job}\n` });
  await using server = await startBinary({ files: makefile("one") });
  const run = (job: string) => server.admin.call("run_job", { folder: "app", job, wait: 30 });
  expect(await run("one")).toMatchObject({ output: "one" });

  process.kill(await until(() => readersOf(server.pid())[0]), "SIGKILL");
  writeFiles(server.workspace, makefile("two"));
  expect(await run("two")).toMatchObject({ output: "two" });
  await expect(run("one")).rejects.toThrow('there is no job "one"');
});
