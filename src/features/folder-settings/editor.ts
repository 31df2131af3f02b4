import { type Actor, isAdmin } from "#core/actor.ts";
import { forbidden, invalid } from "#core/errors.ts";
import type { Events } from "#core/events.ts";
import { seesFolder } from "#core/folder-scope.ts";
import { type Page, pageOf } from "#core/page.ts";
import { roles } from "#core/permissions.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { Users } from "#features/users/users.ts";
import { didYouMean } from "#lib/suggest.ts";
import type { FolderSettings } from "./folder-settings.ts";
import { parseHours } from "./hours.ts";
import { changeReporting, type ReportingChanges, showReporting } from "./reporting.ts";
import type { RuleStore } from "./store.ts";
import type { Rules } from "./tables.ts";

/** Lines come as a list or as text. A field left out stays; null or nothing clears it. */
export interface RuleChanges extends ReportingChanges {
  allow?: string[] | string | null;
  hours?: string[] | string | null;
  approval?: boolean | null;
  timeout?: number | null;
}

export interface FolderChanges extends RuleChanges {
  folder: string;
  jobs?: Record<string, RuleChanges | null>;
}

export interface RulesView {
  allow: string[];
  hours: string[];
  approval: boolean;
  timeout: number | null;
  /** IDs. Absent when not set, and for those who do not see the project. */
  reportTo?: string;
  delegateTo?: string;
}

export interface FolderRulesView extends RulesView {
  folder: string;
  jobs: Record<string, RulesView>;
}

interface ListRequest {
  folder?: string;
  limit?: number;
  cursor?: string | null;
}

interface Deps extends FolderServices, ProjectServices, ProjectAgentServices {
  store: RuleStore;
  folderSettings: FolderSettings;
  users: Users;
  events: Events;
}

const mostOpenings = 500;
const usualPage = 100;

const isRole = (word: string): boolean => roles.some((role) => role === word);

/** Turns rules as people write them into stored ones, and back. */
export class RuleEditor {
  constructor(private readonly deps: Deps) {}

  /** The folders that have rules, those that have left the disk included. */
  list(actor: Actor, { folder: only, limit, cursor }: ListRequest): Page<FolderRulesView> {
    const views = [...this.deps.store.all().keys()]
      .sort()
      .values()
      .filter((folder) => folder === (only ?? folder) && folder > (cursor ?? "") && seesFolder(actor, folder))
      .map((folder) => this.view(actor, folder));
    const isWhole = limit === undefined && !cursor;
    return isWhole
      ? { items: [...views], cursor: null }
      : pageOf(views, limit ?? usualPage, (last) => last.folder);
  }

  update(actor: Actor, changes: FolderChanges): FolderRulesView {
    const { store, events, folders } = this.deps;
    // Rules outlive their folder and their job, and can still be changed or cleared then.
    const isStored = store.all().has(changes.folder) && seesFolder(actor, changes.folder);
    const folder = isStored ? changes.folder : folders.place(actor, { folder: changes.folder }).path;
    const { jobs: before = [], ...own } = store.all().get(folder) ?? {};

    const jobs = new Map(before.map(({ id, ...rules }) => [id, rules]));
    for (const [name, jobChanges] of Object.entries(changes.jobs ?? {})) {
      const id = jobs.has(name) ? name : this.jobId(actor, folder, name);
      const cleared = { allow: null, hours: null, approval: null, timeout: null, reportTo: null };
      jobs.set(id, this.apply(actor, jobs.get(id) ?? {}, jobChanges ?? cleared));
    }
    const kept = [...jobs].filter(([, rules]) => hasAny(rules)).map(([id, rules]) => ({ id, ...rules }));
    const rules = this.apply(actor, own, changes);
    store.save(folder, hasAny(rules) || kept.length > 0 ? { ...rules, jobs: kept } : null);

    for (const topic of ["folder-settings", "folders"]) {
      events.publish({ topic }, (viewer) => seesFolder(viewer, folder));
    }
    return this.view(actor, folder);
  }

  /** Rules go by a job's own ID, so under an alias or a typing error they would restrict nothing. */
  private jobId(actor: Actor, folder: string, name: string): string {
    const { folders } = this.deps;
    const found = folders.directory(actor, { folder }).listing.find(name);
    if (found) return found.entry.job.id;
    const isBuiltIn = /^@[\w-]+$/.test(name);
    return isBuiltIn ? name : folders.resolve(actor, { folder, job: name }).job;
  }

  private apply(actor: Actor, before: Rules, changes: RuleChanges): Rules {
    const { allow, hours, approval, timeout } = changes;
    const rules = { ...before, reporting: changeReporting(this.deps, actor, before.reporting, changes) };
    if (allow !== undefined) rules.allow = this.parseAllow(linesOf(allow));
    if (hours !== undefined) rules.hours = checkedHours(linesOf(hours));
    if (approval !== undefined) rules.approval = approval || undefined;
    if (before.approval && !rules.approval && !isAdmin(actor))
      throw forbidden("only an admin can turn approval off");
    if (timeout !== undefined) rules.timeout = timeout || undefined;
    if (
      !Bun.deepEquals(rules.allow, before.allow) &&
      !this.deps.folderSettings.isListed(actor, before.allow)
    ) {
      throw forbidden("only an admin or someone on an allow list can change it");
    }
    return rules;
  }

  private parseAllow(lines: string[]): Rules["allow"] {
    const entries = lines.flatMap((line) =>
      (line.match(/[^\s,;]+/g) ?? []).map((word) => this.entry(word, line)),
    );
    if (entries.length === 0 && lines.length > 0)
      throw invalid(`the allow list's line "${lines[0]}" names nobody`);
    return entries.length > 0 ? [...new Set(entries)] : undefined;
  }

  /** A role's name means the role; `@admin` is the user of that name. */
  private entry(word: string, line: string): string {
    const { users } = this.deps;
    if (isRole(word)) return word;
    const name = word.replace(/^@/, "");
    const user = users.byName(name);
    if (user) return user.id;
    const hint = didYouMean(name, [...roles, ...users.list().map((known) => known.name)]);
    throw invalid(`the allow list's line "${line}" names nobody: there is no user or role "${name}"${hint}`);
  }

  private view(actor: Actor, folder: string): FolderRulesView {
    const { jobs = [], ...own } = this.deps.store.all().get(folder) ?? {};
    const shown = ({ allow = [], hours = [], approval, timeout, reporting }: Rules): RulesView => ({
      allow: allow.map((entry) => this.nameOf(entry)),
      hours,
      approval: approval ?? false,
      timeout: timeout ?? null,
      ...showReporting(this.deps, actor, reporting),
    });
    return { folder, ...shown(own), jobs: Object.fromEntries(jobs.map((job) => [job.id, shown(job)])) };
  }

  private nameOf(entry: string): string {
    if (isRole(entry)) return entry;
    const name = this.deps.users.nameOf(entry);
    return isRole(name) ? `@${name}` : name;
  }
}

function linesOf(given: string[] | string | null): string[] {
  const lines = [given ?? []].flat().flatMap((text) => text.split(/[\r\n]/));
  return lines.map((line) => line.trim()).filter(Boolean);
}

function checkedHours(lines: string[]): Rules["hours"] {
  const { length } = parseHours(lines);
  if (length > mostOpenings)
    throw invalid(`these hours open ${length} times a week; the limit is ${mostOpenings}`);
  return length > 0 ? lines : undefined;
}

function hasAny(rules: Rules): boolean {
  return Object.values(rules).some((rule) => rule !== undefined);
}
