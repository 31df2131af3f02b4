import { eq } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail, invalid, notFound, refusalOf } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { MachineServices } from "#features/machines/index.ts";
import { owns } from "#features/machines/machines.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { reaches } from "#features/projects/roles.ts";
import { checkRuntime } from "#features/threads/target.ts";
import type { UserServices } from "#features/users/index.ts";
import { newId } from "#lib/ids.ts";
import { Listeners } from "#lib/listeners.ts";
import { now } from "#lib/time.ts";
import type { ReportStore } from "./store.ts";
import { type Standby, type StandbyTarget, standbys } from "./tables.ts";

export interface StandbyRequest extends StandbyTarget {
  profileId: string;
  projectAgentId: string;
  folder: string;
  threadsPerDay: number;
}

export interface StandbyView {
  standbyId: string;
  user: string;
  projectAgentId: string;
  agent: string;
  folder: string;
  threadsPerDay: number;
  agreedAt: string;
  /** Why it would start no thread now. */
  obstacle: string | null;
  /** For the machine's owner alone. */
  target?: StandbyTarget & { profileId: string };
}

type Deps = Base &
  UserServices &
  ProjectServices &
  ProjectAgentServices &
  FolderServices &
  MachineServices & { store: ReportStore };

const mostInProject = 200;

/** The consent of machines' owners to threads that failures start. */
export class Standbys {
  /** Fires inside the transaction in which an owner takes their consent back. */
  readonly withdrawn = new Listeners<[Standby]>();

  constructor(private readonly deps: Deps) {}

  /** With no access check; the oldest first. */
  ofProject(projectId: string): Standby[] {
    const inProject = eq(standbys.projectId, projectId);
    return this.deps.db.select().from(standbys).where(inProject).orderBy(standbys.id).all();
  }

  list(actor: Actor, project: string): StandbyView[] {
    return this.ofProject(this.deps.projects.require(actor, project, "viewer").id)
      .filter((standby) => seesFolder(actor, standby.folder) || this.isOwn(actor, standby))
      .map((standby) => this.view(actor, standby));
  }

  /** Agreeing again, for the same machine, agent and folder, replaces the terms. */
  agree(actor: Actor, request: StandbyRequest): StandbyView {
    const { db, projects, projectAgents, folders, machines } = this.deps;
    const { profileId, projectAgentId, folder: named, threadsPerDay, ...target } = request;
    const machine = machines.require(actor, profileId);
    const project = projects.require(actor, machine.projectId, "member");
    const agent = projectAgents.requireActive(project.id, projectAgentId);
    const folder = folders.place(actor, { folder: named }).path;
    if (!seesFolder(project, folder))
      throw invalid(`folder: no admin has linked ${folder} to the project ${project.key}`);
    if (machines.requirePath(machine, target.pathId).parentId)
      throw invalid("pathId: each failure gets a new worktree, so name a checkout");
    checkRuntime(machine, target.cliType, target.cliModel, target.cliEffort);

    const terms = { target, agentPrompt: agent.prompt, threadsPerDay, agreedAt: now() };
    return db.atomically(() => {
      const standby = db
        .insert(standbys)
        .values({
          id: newId(),
          projectId: project.id,
          agentId: agent.id,
          folder,
          machineId: machine.id,
          ...terms,
        })
        .onConflictDoUpdate({ target: [standbys.machineId, standbys.agentId, standbys.folder], set: terms })
        .returning()
        .get();
      if (this.ofProject(project.id).length > mostInProject)
        throw conflict(`a project has at most ${mostInProject} standbys`);
      this.announce(standby);
      return this.view(actor, standby);
    });
  }

  /** It takes no role in the project: whoever has left it can still say no. */
  withdraw(actor: Actor, id: string): void {
    const standby = this.deps.db.select().from(standbys).where(eq(standbys.id, id)).get();
    if (!standby || !this.isOwn(actor, standby)) throw notFound(`you have no standby "${id}"`);
    this.remove(standby);
  }

  /** A machine that connects again under its name must not bring its consent back. */
  forgetMachine(machineId: string): void {
    const own = this.deps.db.select().from(standbys).where(eq(standbys.machineId, machineId)).all();
    for (const standby of own) this.remove(standby);
  }

  ownerId({ machineId }: Standby): string {
    return this.deps.machines.get(machineId).userId;
  }

  /** The owner, as whom a thread may start now. Throws why none may. */
  requireConsent(standby: Standby): Actor {
    const { users, projects, projectAgents, store } = this.deps;
    const { id, projectId, agentId, agentPrompt, threadsPerDay } = standby;
    const owner =
      users.actorFor(this.ownerId(standby), `standby ${id}`) ?? fail(conflict("the owner no longer exists"));
    if (!reaches(projects.roleOf(owner, projectId), "member"))
      throw conflict("the owner is no longer a member of the project");
    if (projectAgents.byId(agentId)?.prompt !== agentPrompt)
      throw conflict("the agent's prompt has changed since the owner agreed");
    if (store.threadsToday(id) >= threadsPerDay)
      throw conflict(`the owner's limit of ${threadsPerDay} a day is reached`);
    return owner;
  }

  private isOwn(actor: Actor, standby: Standby): boolean {
    return owns(actor, { userId: this.ownerId(standby) });
  }

  private remove(standby: Standby): void {
    const { db } = this.deps;
    db.atomically(() => {
      db.delete(standbys).where(eq(standbys.id, standby.id)).run();
      this.withdrawn.emit(standby);
      this.announce(standby);
    });
  }

  private view(actor: Actor, standby: Standby): StandbyView {
    const { users, projectAgents } = this.deps;
    const { id, projectId, agentId, folder, machineId, target, threadsPerDay, agreedAt } = standby;
    return {
      standbyId: id,
      user: users.nameOf(this.ownerId(standby)),
      projectAgentId: agentId,
      agent: projectAgents.requireIn(projectId, agentId).name,
      folder,
      threadsPerDay,
      agreedAt,
      obstacle: refusalOf(() => this.requireConsent(standby)),
      ...(this.isOwn(actor, standby) && { target: { profileId: machineId, ...target } }),
    };
  }

  private announce({ projectId }: Standby): void {
    this.deps.events.publish({ topic: "standbys", id: projectId }, this.deps.projects.audience(projectId));
  }
}
