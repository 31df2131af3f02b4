import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parsePatch } from "diff";
import { Checkouts } from "#features/machines/connect/checkouts.ts";
import { diffOf } from "#features/machines/connect/diff.ts";
import { cutMark } from "#features/machines/protocol.ts";
import { tempDir, writeFiles } from "#tests/support/files.ts";
import { git, repository } from "#tests/support/git.ts";

function offered(dir = repository()) {
  const checkouts = new Checkouts([dir], tempDir());
  return {
    dir,
    checkouts,
    create: (branch: string, more = {}) => checkouts.createWorktree(dir, { branch, ...more }),
  };
}

function commit(dir: string, files: Record<string, string>) {
  writeFiles(dir, files);
  git(dir, "add", ".");
  git(dir, "commit", "-m", "More");
  return git(dir, "rev-parse", "HEAD");
}

test("eight at once start from what origin has now", async () => {
  const origin = repository();
  const clone = tempDir();
  git(clone, "clone", origin, ".");
  const newest = commit(origin, { "new.txt": "new" });
  const { create, checkouts } = offered(clone);

  const bases = ["origin/main", "main", undefined];
  const made = await Promise.all(
    Array.from({ length: 8 }, (_, index) =>
      create(`fix/${index}`, { baseRef: bases[index % 3], startFromOrigin: true }),
    ),
  );
  expect(made.map(({ path }) => git(path, "rev-parse", "HEAD"))).toEqual(Array(8).fill(newest));
  expect((await checkouts.offer()).filter(({ parent }) => parent === clone)).toHaveLength(8);
  expect((await create("local")).baseCommit).toBe(git(clone, "rev-parse", "HEAD"));
  expect(git(clone, "status", "--porcelain")).toBe("");
});

test("a failure leaves nothing behind, and takes nothing that was there", async () => {
  const { dir, create } = offered();
  git(dir, "branch", "mine");
  await expect(create("mine")).rejects.toThrow("already exists");
  await expect(create("--force")).rejects.toThrow("not a valid git ref name");
  await expect(create("remote", { startFromOrigin: true })).rejects.toThrow("origin");
  writeFiles(dir, { ".git/hooks/post-checkout": "#!/bin/sh\necho hook says no >&2\nexit 1" });
  await expect(create("hooked")).rejects.toThrow("hook says no");

  expect(git(dir, "branch", "--format=%(refname:short)")).toBe("main\nmine");
  expect(git(dir, "worktree", "list").split("\n")).toHaveLength(1);
  rmSync(join(dir, ".git/hooks/post-checkout"));
  const [slash, dash] = [await create("a/b"), await create("a-b")];
  expect(slash.path).not.toBe(dash.path);
});

test("a dirty or unmerged worktree is never removed", async () => {
  const { dir, checkouts, create } = offered();
  git(dir, "config", "status.showUntrackedFiles", "no");
  const { path } = await create("work");
  writeFiles(path, { "left.txt": "untracked" });
  await expect(checkouts.removeWorktree(path)).rejects.toThrow("untracked files");
  commit(path, {});
  await expect(checkouts.removeWorktree(path)).rejects.toThrow("on no other branch");
  await expect(checkouts.removeWorktree(dir)).rejects.toThrow("does not offer");

  git(dir, "merge", "work");
  await checkouts.removeWorktree(path);
  expect(existsSync(path)).toBe(false);
  expect(git(dir, "branch", "--format=%(refname:short)")).toBe("main");
  expect(() => checkouts.require(path)).toThrow("does not offer");
});

test("a checkout inside a repository stays that directory in its worktrees", async () => {
  const root = repository({ "café menu/a.txt": "a" });
  git(root, "remote", "add", "origin", "https://user:secret@example.com/app.git");
  const { checkouts, create } = offered(join(root, "café menu"));
  const { path } = await create("work");
  expect(existsSync(join(path, "a.txt"))).toBe(true);
  expect(await checkouts.offer()).toMatchObject([
    { gitRemoteUrl: "https://example.com/app.git" },
    { path, branch: "work" },
  ]);
});

test("a diff holds commits, edits and new files, and leaves the index alone", async () => {
  const { path, baseCommit } = await offered().create("work");
  commit(path, { "committed.txt": "one\n" });
  writeFiles(path, { "README.md": "changed\n", "new.txt": "two\n" });
  const status = git(path, "status", "--porcelain");
  const names = async () => parsePatch(await diffOf(path, baseCommit)).map(({ newFileName }) => newFileName);
  expect(await names()).toEqual(["b/README.md", "b/committed.txt", "b/new.txt"]);
  expect(git(path, "status", "--porcelain")).toBe(status);

  writeFiles(path, { "z-huge.txt": "line\n".repeat(300_000) });
  expect(await names()).toEqual(["b/README.md", "b/committed.txt", "b/new.txt"]);
  expect(await diffOf(path, baseCommit)).toEndWith(cutMark);
});
