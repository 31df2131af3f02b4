import type { Actor } from "#core/actor.ts";
import type { Endpoint, HostEditor, Traits } from "./editor.ts";
import type { Skipped } from "./ssh-config.ts";

export interface ImportRequest extends Traits {
  text: string;
  /** For hosts that name none. */
  user?: string;
  /** The names of hosts to leave out. */
  except?: string[];
  preview?: boolean;
}

export interface Imported {
  hosts: Endpoint[];
  skipped: Skipped[];
}

const mostRemarks = 2500;

/** Adds the hosts of an ssh config. One whose name is taken stays as it is. */
export async function importHosts(
  editor: HostEditor,
  actor: Actor,
  { text, user, except, preview, ...traits }: ImportRequest,
): Promise<Imported> {
  const { readSshConfig } = await import("./ssh-config.ts");
  const { hosts: found, skipped } = await readSshConfig(text, user?.trim());
  const leftOut = new Set(except);
  const hosts = new Map<string, Endpoint>();
  for (const { line, ...host } of found.filter(({ name }) => !leftOut.has(name))) {
    const name = host.name.toLowerCase();
    if (hosts.has(name) || editor.isTaken(name))
      skipped.push({ line, what: `Host ${host.name}`, why: "there is a host of this name already" });
    else hosts.set(name, host);
  }
  if (!preview) editor.add(actor, [...hosts.values()], traits);
  return {
    hosts: [...hosts.values()],
    skipped: skipped.sort((a, b) => a.line - b.line).slice(0, mostRemarks),
  };
}
