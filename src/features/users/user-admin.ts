import { type Actor, isAdmin } from "#core/actor.ts";
import { forbidden, notFound } from "#core/errors.ts";
import { type Events, everyone } from "#core/events.ts";
import { isWithin, seesFolder } from "#core/folder-scope.ts";
import type { Permission, RolePolicies } from "#core/permissions.ts";
import type { Db } from "#db/database.ts";
import { didYouMean } from "#lib/suggest.ts";
import type { Grants } from "./grants.ts";
import { newViewer } from "./new-user.ts";
import { hashPassword } from "./passwords.ts";
import { changePolicy, type PolicyChanges } from "./policies.ts";
import { type SsoStanding, ssoStanding } from "./standing.ts";
import type { User } from "./tables.ts";
import type { UserChanges, Users } from "./users.ts";

export interface UserView
  extends Pick<User, "id" | "name" | "role" | "mcp" | "agent" | "policy" | "folders" | "createdAt">,
    SsoStanding {
  hasPassword: boolean;
  /** What the role and the user's own policy come to. */
  permissions: Permission[];
}

export interface UserRequest extends Omit<UserChanges, "policy" | "vouchedUntil"> {
  policy?: PolicyChanges;
}

interface Deps {
  db: Db;
  events: Events;
  users: Users;
  grants: Grants;
}

/** Changes to users on behalf of an actor. The admin commands, which answer to nobody, use `Users`. */
export class UserAdmin {
  constructor(private readonly deps: Deps) {}

  view(actor: Actor, user: User): UserView {
    const { users } = this.deps;
    const { id, name, role, mcp, agent, policy, createdAt } = user;
    return {
      id,
      name,
      role,
      mcp,
      agent,
      policy,
      folders: user.folders?.filter((folder) => seesFolder(actor, folder)) ?? null,
      createdAt,
      hasPassword: !user.passwordless,
      ...ssoStanding(user),
      permissions: [...users.actorOf(user).permissions],
    };
  }

  /** The new viewer starts within the folder limit of whoever adds them. */
  async add(actor: Actor, name: string, password: string): Promise<User> {
    const { users, grants } = this.deps;
    const folders = actor.folders && [...actor.folders];
    grants.requireNoExcess(actor, { ...newViewer(name), folders });
    const user = users.add(name, await hashPassword(password), { folders });
    this.announce();
    return user;
  }

  /** `knownFolders` are the IDs of the folders that the actor sees. */
  update(actor: Actor, name: string, request: UserRequest, knownFolders: string[]): User {
    const { db, users, grants } = this.deps;
    const { policy, folders, ...adminsOnly } = request;
    return db.atomically(() => {
      const before = users.requireByName(name);
      if (!isAdmin(actor) && !Bun.deepEquals({ ...before, ...adminsOnly }, before)) {
        throw forbidden("you need the admin role to set roles and flags");
      }
      const changes = {
        ...adminsOnly,
        policy: changePolicy(before.policy, policy ?? {}),
        folders:
          folders === undefined ? before.folders : folders && limitTo(folders, actor, before, knownFolders),
      };
      grants.requireGrantable(actor, before, { ...before, ...changes });
      this.announce();
      return users.update(name, changes);
    });
  }

  remove(actor: Actor, name: string): void {
    const { users, grants } = this.deps;
    grants.requireNoExcess(actor, users.requireByName(name));
    users.remove(name);
    this.announce();
  }

  updateRolePolicy(role: keyof RolePolicies, changes: PolicyChanges): RolePolicies {
    const { rolePolicies } = this.deps.users;
    rolePolicies.update({ [role]: changePolicy(rolePolicies.get()[role], changes) });
    this.announce();
    return rolePolicies.get();
  }

  announce(): void {
    this.deps.events.publish({ topic: "users" }, everyone);
  }
}

/** The actor picks among the folders that they see; the user keeps those that the actor does not. */
function limitTo(wanted: string[], actor: Actor, user: User, known: string[]): string[] {
  const had = user.folders ?? [];
  const picked = wanted.map((folder) => folder.trim().replace(/^\.\/|\/+$/g, ""));
  for (const folder of picked) {
    const exists = had.includes(folder) || known.some((id) => isWithin(id, folder));
    if (!exists || !seesFolder(actor, folder)) {
      throw notFound(`there is no folder "${folder}"${didYouMean(folder, known)}`);
    }
  }
  return [...new Set([...picked, ...had.filter((folder) => !seesFolder(actor, folder))])].sort();
}
