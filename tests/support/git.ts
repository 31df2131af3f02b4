import { cleanEnv } from "./binary.ts";
import { type Files, tempDir } from "./files.ts";

export function git(cwd: string, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const { stdout, stderr, success } = Bun.spawnSync(["git", ...identity, ...args], { cwd, env: cleanEnv() });
  if (!success) throw new Error(stderr.toString());
  return stdout.toString().trim();
}

/** Commits what is in `dir`, which becomes a repository if it is none, and returns the commit. */
export function commitAll(dir: string, message = "First") {
  git(dir, "init", "--initial-branch=main");
  git(dir, "add", ".");
  git(dir, "commit", "-m", message);
  return git(dir, "rev-parse", "HEAD");
}

/** A repository with one commit on `main`. */
export function repository(files: Files = { "README.md": "hello\n" }) {
  const dir = tempDir(files);
  commitAll(dir);
  return dir;
}
