import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { Projects } from "#features/projects/projects.ts";
import { reaches } from "#features/projects/roles.ts";
import type { UserServices } from "#features/users/index.ts";
import { log, logsJson } from "#lib/log.ts";
import { ActorCache } from "./actor-cache.ts";
import { Authenticator } from "./authenticator.ts";
import { FirstAdmin } from "./first-admin.ts";
import { PasswordCheck } from "./password-check.ts";
import { Sessions } from "./sessions.ts";
import { TokenAdmin } from "./token-admin.ts";
import { Tokens } from "./tokens.ts";

export interface AuthServices {
  auth: Authenticator;
  sessions: Sessions;
  tokens: Tokens;
  tokenAdmin: TokenAdmin;
  passwordCheck: PasswordCheck;
  firstAdmin: FirstAdmin;
}

export function createAuth(deps: Base & UserServices & ProjectServices): AuthServices {
  const { db, config, lifecycle, users, grants, projects } = deps;
  const tokens = new Tokens(db, users);
  const sessions = new Sessions(db, users);
  const firstAdmin = new FirstAdmin(db, users);

  grants.register((actor, other) =>
    isOutranked(projects, actor, other) ? "a role in a project" : undefined,
  );
  lifecycle.onStart(() => {
    if (users.hasAdmin()) return;
    // A JSON log is collected for many to read, and the link would make any of them an admin.
    const how = logsJson()
      ? "with `task-ui passwd NAME` and `task-ui user role NAME admin`"
      : `at ${firstAdmin.newLink(config.url)}`;
    log.info(`there is no admin yet; create one ${how}`);
  });

  return {
    tokens,
    sessions,
    firstAdmin,
    auth: new Authenticator({ users, tokens, sessions, projects, cache: new ActorCache(db, users) }),
    tokenAdmin: new TokenAdmin({ ...deps, tokens }),
    passwordCheck: new PasswordCheck({ users, grants, sessions }),
  };
}

function isOutranked(projects: Projects, actor: Actor, other: Actor): boolean {
  return projects
    .list(other)
    .some(({ id }) => !reaches(projects.roleOf(actor, id), projects.roleOf(other, id) ?? "viewer"));
}
