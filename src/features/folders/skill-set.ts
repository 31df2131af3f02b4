import { join, parse } from "node:path";
import { once } from "#lib/once.ts";
import { builtInSkills, readBuiltInSkill } from "#pipeline/built-in-skills.ts";
import type { Invocation, Pipeline } from "#pipeline/model.ts";
import { type Mounted, Project } from "#pipeline/project.ts";
import { pipelineNames, readPipeline } from "#pipeline/read-pipeline.ts";
import { applies, findUpward } from "#pipeline/when.ts";
import type { Reader } from "./reader.ts";
import { defineJobs, type Signature } from "./sources/pipeline-jobs.ts";
import { jobOf } from "./sources/source.ts";
import type { JobSkill } from "./types.ts";

const skillsDir = ".atkins/skills";

interface Skill {
  name: string;
  /** Absent for a built-in one. The digest of its text tells whether it has changed. */
  source?: { dir: string; file: string; digest: bigint | number };
  when: string[];
  /** What is shown of it. All folders share it. */
  view: JobSkill;
  /** By ID. */
  jobs: Map<string, Signature>;
  /** The `when` of those jobs that have one, by ID. */
  conditions: Map<string, string[]>;
  /** Undefined while its `when` has not matched, and for a global one that runs wherever it is asked to. */
  cwd?: string;
}

/** The job skills that one directory knows, the nearest first, and the nearest main pipeline. */
export interface SkillSet {
  skills: readonly Skill[];
  main: Invocation["main"];
  cwd: string;
}

export interface SkillJob {
  skill: string;
  /** Its name inside the skill. */
  name: string;
  cwd: string;
  signature: Signature;
}

const builtIn = once(() => builtInSkills.map((name) => skillOf(name, readBuiltInSkill(name))));

/** What lies above the workspace: the built-in skills and the home directory's, whose faults show on the root. */
export function globalSkills(root: Reader): SkillSet {
  const home = root.home();
  const skills = withOwn(builtIn(), home, true);
  for (const { file, line, message } of home.errors) root.report(`~/${file}`, line, message);
  return { skills, main: undefined, cwd: home.cwd };
}

/** The set of a directory right below that of `outer`. */
export function skillsBelow(outer: SkillSet, reader: Reader): SkillSet {
  const { cwd } = reader;
  const known = reader.names.has(".atkins") ? withOwn(outer.skills, reader, false) : outer.skills;
  const isHere = (pattern: string): boolean =>
    /[/*?[]/.test(pattern)
      ? Boolean(reader.attempt(pattern, 1, () => reader.glob(pattern).length))
      : reader.names.has(pattern);
  const skills = known.map((skill) => (skill.when.some(isHere) ? { ...skill, cwd } : skill));
  const file = reader.first(pipelineNames);
  return { skills, main: file ? { file: join(cwd, file), cwd } : outer.main, cwd };
}

/** Whether the directories below would get the same from both. */
export function isSameSkills(a: SkillSet, b: SkillSet): boolean {
  const outline = ({ name, source, cwd }: Skill): unknown[] => [name, source, cwd];
  return Bun.deepEquals(a.skills.map(outline), b.skills.map(outline)) && a.main?.file === b.main?.file;
}

/** Whether a skill runs in this very directory, which then has something to run. */
export function hasOwnSkill({ skills, cwd }: SkillSet): boolean {
  return skills.some((skill) => skill.cwd === cwd);
}

export function mountsOf(set: SkillSet): Pick<Invocation, "main" | "skills"> {
  const skills = applying(set).map(
    ({ name, source, cwd }) => [name, { file: source && join(source.dir, source.file), cwd }] as const,
  );
  return { main: set.main, skills: Object.fromEntries(skills) };
}

/** A skill is parsed again only if the main pipeline calls into it. */
export function projectOf(set: SkillSet, main: Mounted, reader: Reader): Project {
  const mounts = applying(set).map(({ name, source, cwd }) => ({
    skill: name,
    cwd,
    pipeline: once(() =>
      source ? readPipeline(source.file, reader.of(source.dir)) : readBuiltInSkill(name),
    ),
  }));
  return new Project([main, ...mounts]);
}

export function shownSkills(set: SkillSet, reader: Reader): JobSkill[] {
  return applying(set).map(({ view, conditions, cwd }) => {
    const isAbsent = (when: string[]): boolean =>
      !reader.attempt(skillsDir, 1, () => applies(when, cwd, reader));
    const absent = new Set(conditions.entries().flatMap(([id, when]) => (isAbsent(when) ? [id] : [])));
    return absent.size > 0 ? { ...view, jobs: view.jobs.filter(({ id }) => !absent.has(id)) } : view;
  });
}

/** `id` is a job's own, as `shownSkills` gives it. */
export function skillJob(set: SkillSet, id: string): SkillJob | undefined {
  for (const { name: skill, jobs, cwd } of applying(set)) {
    const signature = jobs.get(id);
    if (signature) return { skill, name: id.slice(skill.length + 2), cwd, signature };
  }
  return undefined;
}

function applying(set: SkillSet): Array<Skill & { cwd: string }> {
  return set.skills
    .filter(({ cwd, when }) => cwd !== undefined || when.length === 0)
    .map((skill) => ({ ...skill, cwd: skill.cwd ?? set.cwd }));
}

/** A directory's own skills before the others. A broken one still hides another of its name. */
function withOwn(outer: readonly Skill[], reader: Reader, isGlobal: boolean): Skill[] {
  const names = reader.attempt(skillsDir, 1, () => reader.list(skillsDir)) ?? [];
  const files = new Map(
    names
      .filter((name) => /^[^.:][^:]*\.ya?ml$/.test(name))
      .map((name) => [parse(name).name, `${skillsDir}/${name}`]),
  );
  const own = [...files].flatMap(
    ([name, file]) => reader.attempt(file, 1, () => readSkill(name, file, reader, isGlobal)) ?? [],
  );
  return [...own, ...outer.filter(({ name }) => !files.has(name))];
}

function readSkill(name: string, file: string, reader: Reader, isGlobal: boolean): Skill {
  let text = "";
  const pipeline = readPipeline(file, {
    glob: (pattern) => reader.glob(pattern),
    spend: (amount) => reader.spend(amount),
    text(path) {
      const own = reader.text(path);
      text += own;
      return own;
    },
  });
  const cwd = pipeline.when.length > 0 ? findUpward(pipeline.when, reader.cwd, reader) : reader.cwd;
  // What else it may call depends on the folder that it runs in.
  const home = { skill: name, cwd: reader.cwd, pipeline: () => pipeline };
  const project = new Project([home]);
  for (const job of pipeline.jobs.values()) project.check({ home, job }, true);
  const source = { dir: reader.cwd, file, digest: Bun.hash(text) };
  return { ...skillOf(name, pipeline), source, cwd: isGlobal ? undefined : cwd };
}

function skillOf(name: string, pipeline: Pipeline): Skill {
  const view: JobSkill = { name, description: pipeline.name, jobs: [] };
  const skill: Skill = { name, when: pipeline.when, view, jobs: new Map(), conditions: new Map() };
  for (const { when, ...definition } of defineJobs(pipeline)) {
    const id = `@${name}:${definition.id}`;
    const aliases = definition.aliases.map((alias) => `@${name}:${alias}`);
    const isDefault =
      definition.id === "default" ||
      (definition.aliases.includes("default") && !pipeline.jobs.has("default"));
    view.jobs.push({
      ...jobOf(definition, "skill"),
      id,
      aliases: isDefault ? [`@${name}`, ...aliases] : aliases,
    });
    skill.jobs.set(id, definition.call);
    if (when.length > 0) skill.conditions.set(id, when);
  }
  return skill;
}
