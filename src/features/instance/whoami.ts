import { areaPurposes } from "#config/context.ts";
import { type Actor, type Credential, hasCredential, isAdmin } from "#core/actor.ts";
import { listBudget, pageAfter } from "#core/page.ts";
import type { Permission, Role } from "#core/permissions.ts";

export interface Area {
  name: string;
  purpose: string;
  /** What the caller may do there. */
  may: string[];
}

export interface Me {
  id: string;
  name: string;
  role: Role;
  credential: Credential;
  permissions: Permission[];
  areas: Area[];
  folders: string[];
  /** Pass it back for the folders that did not fit. */
  cursor: string | null;
  /** Present for a token that is narrowed to these projects. */
  projects?: readonly string[];
}

/** The areas that no MCP tool reaches. */
const leftToPeople = [
  "folders",
  "schedules",
  "triggers",
  "inventory",
  "secrets",
  "keys",
  "users",
  "instance",
];

export function describeActor(actor: Actor, folders: string[], cursor?: string | null): Me {
  const { userId: id, name, role, credential, projects } = actor;
  const areas = Array.from(areaPurposes, ([area, purpose]) => ({
    name: area,
    purpose,
    may: abilities(actor, area),
  }));
  const me = {
    id,
    name,
    role,
    credential,
    permissions: [...actor.permissions],
    areas,
    ...(projects && { projects }),
  };
  const page = pageAfter(folders, cursor, String, listBudget - JSON.stringify(me).length);
  return { ...me, folders: page.items, cursor: page.cursor };
}

function abilities(actor: Actor, area: string): string[] {
  const { permissions, projects, errand } = actor;
  const isRun = errand?.runId !== undefined;
  if (area === "jobs") return permissions.has("run") ? ["view", "run"] : ["view"];
  if (area === "runs")
    return permissions.has("run") && hasCredential(actor, "token") ? ["view", "end"] : ["view"];
  if (area === "inbox") return isRun ? [] : ["view"];
  if (area === "threads" && isRun) return ["view"];
  if (area === "tasks" || area === "skills" || area === "threads")
    return ["what your role in each project allows"];
  if (projects) return [];
  return heldActions(actor, area).filter(
    (action) =>
      hasCredential(actor, weakestFor(area, action)) && !(isRun && area === "prompts" && action === "edit"),
  );
}

function heldActions(actor: Actor, area: string): string[] {
  if (area === "instance") return isAdmin(actor) ? ["view", "edit"] : [];
  const prefix = area === "triggers" ? "schedule/" : `${area.replace(/s$/, "")}/`;
  const held = [...actor.permissions].filter((permission) => permission.startsWith(prefix));
  const actions = held.map((permission) => permission.slice(prefix.length));
  const isRunnable =
    area === "inventory" ? actor.permissions.has("hosts") : area === "workflows" && actions.includes("view");
  return isRunnable && actor.permissions.has("run") ? [...actions, "run"] : actions;
}

function weakestFor(area: string, action: string): Credential {
  if (action === "delete") return "token";
  if (action === "run" || !leftToPeople.includes(area)) return "run";
  return action === "view" ? "agent" : "token";
}
