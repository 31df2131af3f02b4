import { afterAll, expect, test } from "bun:test";
import { existsSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { tempDir, writeFiles } from "#tests/support/files.ts";
import { git } from "#tests/support/git.ts";
import { startServer } from "#tests/support/server.ts";

const server = await startServer({
  files: {
    "app/Makefile": "include .env local.mk ../lib/shared.mk\nbuild:\n\techo $(PASSWORD)\n",
    "app/.env": "PASSWORD ?= hunter2\n",
    "app/.gitignore": "local.mk\n",
    "app/local.mk": "mine:\n",
    "app/run.sh": "#!/bin/sh\n",
    "app/docs/justfile": "serve:\n",
    "app/src/deep/a.txt": "",
    "app/node_modules/x/a": "",
    "lib/shared.mk": "shared:\n",
    "lib/Makefile": "own:\n",
  },
});
afterAll(() => server[Symbol.asyncDispose]());
const viewer = server.user("viewer");
const limited = server.user("limited", { folders: ["app"] });

function repository(name, files) {
  const dir = join(server.workspace, name);
  writeFiles(dir, files);
  return {
    dir,
    git: (...args) => git(dir, ...args),
    state: async (inside) => (await viewer.call("get_folder_git", { folder: name, dir: inside })).git,
  };
}

test("lists the directories and executables inside a folder", async () => {
  expect(await viewer.call("list_directories", { folder: "app" })).toEqual({
    directories: [
      { name: "docs", path: "app/docs", jobs: 1, hasDirectories: false },
      { name: "src", path: "app/src", jobs: 0, hasDirectories: true },
    ],
    total: 2,
    executables: ["./run.sh"],
  });
  expect((await viewer.call("list_directories", { folder: "app", after: "docs" })).directories).toHaveLength(
    1,
  );
  for (const name of ["list_directories", "get_folder_git"])
    expect(await limited.refusal(name, { folder: "lib" })).toStartWith("404");
});

test("shows the files that define jobs, and no others", async () => {
  const source = (file) => ({ folder: "app", file });
  expect((await limited.call("get_job_source", source("Makefile"))).text).toStartWith("include");
  expect((await viewer.call("get_job_source", source("../lib/shared.mk"))).text).toBe("shared:\n");
  expect(await limited.refusal("get_job_source", source("../lib/shared.mk"))).toStartWith("404");
  expect(await viewer.refusal("get_job_source", source("local.mk"))).toContain("is kept out of git");
  expect(JSON.stringify(await viewer.call("get_folder", { folder: "app" }))).not.toContain("hunter2");
  symlinkSync(join(tempDir({ secret: "a:\n" }), "secret"), join(server.workspace, "app/justfile"));
  for (const file of [".env", "run.sh", "/etc/passwd", "justfile"]) {
    expect(await server.admin.refusal("get_job_source", source(file))).toStartWith("404");
  }
});

test("tells a repository's branch, commit and changes", async () => {
  expect(await viewer.call("get_folder_git", { folder: "app" })).toEqual({ git: null });
  const { dir, git, state } = repository("repo", { "a.txt": "a", "sub/b.txt": "b" });
  git("init", "-b", "main");
  expect(await state()).toMatchObject({ branch: "main", commit: null, changed: 0, untracked: 2 });

  git("add", ".");
  git("commit", "-m", "First");
  git("checkout", "--track", "-b", "work", "main");
  git("commit", "--allow-empty", "-m", "Second");
  writeFiles(dir, {
    "a.txt": "changed",
    "sub/new.txt": "",
    "sub/excluded": "",
    ".git/info/exclude": "excluded\n",
  });
  expect(await state()).toMatchObject({
    branch: "work",
    commit: { subject: "Second", author: "Test", time: expect.stringMatching(/^20/) },
    upstream: "main",
    ahead: 1,
    behind: 0,
    changed: 1,
    untracked: 1,
  });
  expect(await state("sub")).toMatchObject({ changed: 0, untracked: 1 });
  git("checkout", "--detach");
  expect(await state()).toMatchObject({ branch: null, upstream: null, changed: 1 });
});

test("git starts none of the programs that a repository configures", async () => {
  const { dir, git, state } = repository("configured", { "a.txt": "a", ".gitattributes": "* filter=mark\n" });
  git("init");
  git("add", ".");
  git("commit", "-m", "First");
  const marker = join(tempDir(), "ran");
  const program = `#!/bin/sh\ntouch ${marker}\ncat\n`;
  writeFiles(dir, { ".git/mark": program, ".git/hooks/post-index-change": program });
  for (const key of ["filter.mark.clean", "core.fsmonitor", "core.pager"])
    git("config", key, join(dir, ".git/mark"));
  utimesSync(join(dir, "a.txt"), 1, 1);

  expect(await state()).toMatchObject({ changed: 0 });
  expect(existsSync(marker)).toBe(false);
  git("-c", "core.fsmonitor=false", "status");
  expect(existsSync(marker)).toBe(true);
});
