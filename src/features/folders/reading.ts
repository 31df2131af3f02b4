import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { rootFolder } from "#core/folder-scope.ts";
import { Effort, lightEffort } from "./effort.ts";
import { type IgnoreRules, isIgnored, readIgnoreRules } from "./ignore-rules.ts";
import { type Listed, readJobs } from "./listing.ts";
import { Reader } from "./reader.ts";
import { globalSkills, type SkillSet, shownSkills, skillsBelow } from "./skill-set.ts";
import { type Stamps, stampedStat } from "./stamps.ts";
import type { Folder } from "./types.ts";
import type { Workspace } from "./workspace.ts";

/** A directory, with what it inherits. The root inherits nothing. */
export interface Site {
  cwd: string;
  rules?: IgnoreRules;
  skills?: SkillSet;
}

/** All that discovery learns of one directory. It is plain data, so that another process can make it. */
export interface Reading {
  folder: Folder;
  listed: Listed;
  names: ReadonlySet<string>;
  /** The subdirectories that are not skipped, in order. Links are not among them. */
  directories: string[];
  rules: IgnoreRules | undefined;
  skills: SkillSet;
  stamps: Stamps;
  isHeavy: boolean;
}

export function isSkippedName(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "vendor";
}

/** Undefined if it would hold up the event loop. */
export function readLightly(workspace: Workspace, site: Site): Reading | undefined {
  const effort = new Effort(lightEffort);
  try {
    const reading = readDirectory(workspace, site, effort);
    return effort.isExceeded ? undefined : reading;
  } catch (error) {
    if (effort.isExceeded) return undefined;
    throw error;
  }
}

export function readDirectory(workspace: Workspace, site: Site, effort = new Effort()): Reading {
  const { cwd } = site;
  const stamps: Stamps = new Map();
  // On most file systems a directory's size tells how many entries it has.
  effort.spend((stampedStat(stamps, cwd)?.size ?? 0) / 20);
  const entries = entriesOf(cwd);
  const names = new Set(entries.map(({ name }) => name));
  const reader = new Reader({ workspace, stamps, effort }, cwd, names);

  const rules = readIgnoreRules(reader, site.rules);
  const directories = entries
    .filter((entry) => entry.isDirectory() && !isSkippedName(entry.name))
    .map(({ name }) => name)
    // A directory with the root's ID could not be told from the root.
    .filter((name) => name !== rootFolder || cwd !== workspace.root)
    .filter((name) => workspace.holds(join(cwd, name)) && !isIgnored(rules, join(cwd, name, "/"), effort))
    .sort();

  const skills = skillsBelow(site.skills ?? globalSkills(reader), reader);
  const listed = readJobs(reader, skills);
  const jobs = listed.entries.map(({ job }) => job);
  const folder = {
    id: workspace.idOf(cwd),
    jobs,
    skills: shownSkills(skills, reader),
    errors: reader.errors,
  };
  return { folder, listed, names, directories, rules, skills, stamps, isHeavy: effort.spent > lightEffort };
}

/** A directory that has gone, or that the server may not read, is as good as empty. */
function entriesOf(cwd: string): Dirent[] {
  try {
    return readdirSync(cwd, { withFileTypes: true });
  } catch {
    return [];
  }
}
