import { conflict } from "#core/errors.ts";
import { isWithin } from "#core/folder-scope.ts";
import { selfCommand } from "#lib/self.ts";
import type { Invocation, Mount } from "#pipeline/model.ts";
import type { Source } from "#supervisor/protocol.ts";

interface Call {
  command: string[];
  cwd: string;
}

/** Points a job's own paths at the checkout. Its arguments stay as they are. */
export function relocate({ command, cwd }: Call, { root, mark }: Source): Call {
  const move = (path: string): string => (isWithin(path, root) ? mark + path.slice(root.length) : path);
  function requireInside(path: string): string {
    if (isWithin(path, root)) return move(path);
    throw conflict(
      `a run on Nomad gets only the folder's repository, and this job needs ${path}, which is outside it; ` +
        "move the job into the repository, or have an admin place it on this machine",
    );
  }

  const self = selfCommand();
  if (command[0] === self[0]) {
    const [subcommand = "", json = "", ...args] = command.slice(self.length);
    const invocation: Invocation = JSON.parse(json);
    const moved = ({ file, cwd }: Mount, skill: string | null): Mount => {
      const place = skill === invocation.skill ? requireInside : move;
      return { file: file && place(file), cwd: place(cwd) };
    };
    const main = invocation.main && moved(invocation.main, null);
    const skills = Object.entries(invocation.skills).map(([skill, mount]) => [skill, moved(mount, skill)]);
    const there: Invocation = { ...invocation, main, skills: Object.fromEntries(skills) };
    // task-ui itself runs an atkins pipeline, so the node needs its own copy.
    return { command: ["task-ui", subcommand, JSON.stringify(there), ...args], cwd: move(cwd) };
  }
  // Any other job is a tool on PATH, or a script, which `sh` starts if it has no `#!` line.
  const at = command[0] === "sh" ? 1 : 0;
  const program = command[at] ?? "";
  return {
    command: program.startsWith("/") ? command.with(at, requireInside(program)) : command,
    cwd: move(cwd),
  };
}
