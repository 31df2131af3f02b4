import type { Actor, Errand } from "#core/actor.ts";
import { fail, forbidden, unauthorized } from "#core/errors.ts";
import { commonFolders } from "#core/folder-scope.ts";
import { roles } from "#core/permissions.ts";
import type { Users } from "#features/users/users.ts";
import { now, second } from "#lib/time.ts";
import type { ActorCache } from "./actor-cache.ts";
import type { Sessions } from "./sessions.ts";
import type { Tokens } from "./tokens.ts";

/** What a request shows to say who sent it. */
export interface Proof {
  kind: "bearer" | "cookie";
  secret: string;
}

/** Everything that bounds an actor and can be stored, for work that outlives the request. */
export interface Delegation {
  userId: string;
  projects: readonly string[] | null;
  errand: Errand | null;
}

interface Deps {
  users: Users;
  tokens: Tokens;
  sessions: Sessions;
  cache: ActorCache;
  projects: { linkedFolders(projectIds: readonly string[]): string[] };
}

export function delegationOf({ userId, projects, errand }: Actor): Delegation {
  return { userId, projects, errand };
}

/** Turns a token or a cookie into an actor. Every change applies to the very next request. */
export class Authenticator {
  constructor(private readonly deps: Deps) {}

  authenticate(proof: Proof | undefined): Actor {
    if (!proof) throw unauthorized("sign in, or send a token as Authorization: Bearer <token>");
    const { kind, secret } = proof;
    return this.deps.cache.get(`${kind} ${secret}`, () =>
      kind === "bearer" ? this.fromToken(secret) : this.fromSession(secret),
    );
  }

  /** The rights behind a stored delegation as of now; undefined once a user of it is gone. */
  actorFor({ userId, projects, errand }: Delegation, via: string): Actor | undefined {
    const { users } = this.deps;
    let actor = users.actorFor(userId, via);
    if (actor && errand?.limitUserId) {
      const other = users.actorFor(errand.limitUserId, via);
      actor = other && limitBy(actor, other);
    }
    if (!actor) return undefined;
    if (errand) actor = { ...actor, errand, credential: "run", mcp: true };
    if (!projects) return actor;
    return {
      ...actor,
      projects,
      folders: commonFolders(actor.folders, this.deps.projects.linkedFolders(projects)),
    };
  }

  /**
   * Aborts when `ended` does, or when the proof stops giving the rights that it gave. It polls,
   * since admin commands and edits of the password file happen outside this process.
   */
  watch(proof: Proof | undefined, actor: Actor, ended: AbortSignal): AbortSignal {
    if (ended.aborted) return ended;
    const lost = new AbortController();
    const timer = setInterval(() => {
      try {
        if (!keepsRights(actor, this.authenticate(proof)))
          throw forbidden("your permissions changed; call again");
      } catch (error) {
        clearInterval(timer);
        lost.abort(error);
      }
    }, second).unref();
    ended.addEventListener("abort", () => {
      clearInterval(timer);
      lost.abort(forbidden("the call has ended"));
    });
    return lost.signal;
  }

  private fromToken(secret: string): Actor {
    const { tokens, users } = this.deps;
    const token = tokens.find(secret) ?? fail(unauthorized("the token is not valid"));
    if (token.expiresAt && token.expiresAt < now()) {
      throw unauthorized("the token has expired; rotate it on your profile");
    }
    const via = token.errand ? token.name : `token ${token.name}`;
    const actor =
      this.actorFor(token, via) ?? fail(unauthorized(`the token's user ${users.whyAbsent(token.userId)}`));
    tokens.noteUse(token);
    return token.agent && !token.errand ? { ...actor, credential: "agent" } : actor;
  }

  private fromSession(secret: string): Actor {
    const userId = this.deps.sessions.userIdOf(secret);
    const actor = userId && this.deps.users.actorFor(userId, "browser");
    if (!actor) throw unauthorized("your sign-in has ended; sign in again");
    return { ...actor, credential: "browser" };
  }
}

function limitBy(actor: Actor, other: Actor): Actor {
  return {
    ...actor,
    role: roles.indexOf(other.role) < roles.indexOf(actor.role) ? other.role : actor.role,
    permissions: actor.permissions.intersection(other.permissions),
    folders: commonFolders(actor.folders, other.folders),
    limitedBy: other,
  };
}

function keepsRights(before: Actor, after: Actor): boolean {
  const bounds = ({ role, credential, mcp, folders, permissions }: Actor): unknown[] => [
    role,
    credential,
    mcp,
    folders,
    permissions,
  ];
  return Bun.deepEquals(bounds(before), bounds(after));
}
