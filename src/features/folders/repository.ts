import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { git, headArguments, withoutSettings } from "./git.ts";

/** The repository around a directory. Its paths are absolute. */
export interface Repository {
  top: string;
  /** Undefined before the first one. */
  commit: string | undefined;
  format: "sha1" | "sha256";
  isShallow: boolean;
  index: string;
  objects: string;
  exclude: string;
}

export interface Change {
  /** Relative to the repository's top. */
  file: string;
  isUntracked: boolean;
}

/** Settings that change what counts as a change, and that name no program. */
const harmlessSettings = "^core\\.(filemode|autocrlf|eol|symlinks|ignorecase|excludesfile)$";

/** Undefined outside a repository, or without git. */
export async function openRepository(cwd: string): Promise<Repository | undefined> {
  const facts = ["--show-toplevel", "--show-object-format", "--is-shallow-repository"];
  const places = ["index", "objects", "info/exclude"].flatMap((path) => ["--git-path", path]);
  const [layout, commit] = await Promise.all([
    git(cwd, ["rev-parse", ...facts, ...places]),
    git(cwd, headArguments),
  ]);
  if (layout === undefined) return undefined;
  const [top = "", format, shallow, ...paths] = layout.split("\n");
  const [index = "", objects = "", exclude = ""] = paths.map((path) => resolve(cwd, path));
  const isShallow = shallow === "true";
  return { top, commit, format: format === "sha256" ? format : "sha1", isShallow, index, objects, exclude };
}

/** Fills `gitDir` with a repository that has nothing in it, and no settings but ours. */
export async function makeRepository(gitDir: string, { format }: Repository, head: string): Promise<void> {
  for (const name of ["refs", "info", "objects/info"])
    await mkdir(join(gitDir, name), { recursive: true, mode: 0o700 });
  const config = `[core]\nrepositoryFormatVersion=1\n[extensions]\nobjectFormat=${format}\n`;
  await Promise.all([
    writeFile(join(gitDir, "HEAD"), `${head}\n`, { mode: 0o600 }),
    writeFile(join(gitDir, "config"), config, { mode: 0o600 }),
  ]);
}

/**
 * What differs from the commit, in `cwd` and below; undefined when git could not tell in time.
 * `git status` starts the filters that a repository's configuration names. So it runs on an empty
 * repository of ours, made in `scratch`, which borrows the real one's index and objects.
 */
export async function listChanges(
  cwd: string,
  repository: Repository,
  scratch: string,
): Promise<Change[] | undefined> {
  const { top, commit, index, objects, exclude } = repository;
  const gitDir = await mkdtemp(join(scratch, "git-"));
  try {
    const [settings = ""] = await Promise.all([
      git(cwd, ["config", "-z", "--get-regexp", harmlessSettings]),
      makeRepository(gitDir, repository, commit ?? "ref: refs/heads/unborn"),
    ]);
    await symlink(exclude, join(gitDir, "info/exclude"));
    const flags = settings
      .split("\0")
      .flatMap((setting) => (setting ? ["-c", setting.replace("\n", "=")] : []));
    // To look inside a submodule, git would run there with the submodule's own settings.
    const status = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty", "."];
    const output = await git(cwd, [...flags, ...status], {
      ...withoutSettings,
      GIT_DIR: gitDir,
      GIT_WORK_TREE: top,
      GIT_INDEX_FILE: index,
      GIT_OBJECT_DIRECTORY: objects,
    });
    const lines = output?.split("\0").filter(Boolean);
    return lines?.map((line) => ({ file: line.slice(3), isUntracked: line.startsWith("??") }));
  } finally {
    await rm(gitDir, { recursive: true });
  }
}
