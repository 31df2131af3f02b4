import { defineCommand } from "citty";
import { roles } from "#core/permissions.ts";
import { changePolicy } from "#features/users/policies.ts";
import { ssoStanding } from "#features/users/standing.ts";
import type { User } from "#features/users/tables.ts";
import { dataArg, jsonArg, usage } from "../admin/args.ts";
import { type AdminData, openData } from "../admin/data.ts";
import { printList, say } from "../admin/output.ts";

/** By action: the words that follow it. */
const forms: Record<string, string[]> = {
  list: [],
  rm: ["USER"],
  role: ["USER", "admin|runner|viewer"],
  mcp: ["USER", "on|off"],
  agent: ["USER", "on|off"],
  allow: ["USER", "PERMISSION"],
  deny: ["USER", "PERMISSION"],
  unset: ["USER", "PERMISSION"],
};
const help = usage(Object.entries(forms).map(([action, words]) => ["user", action, ...words].join(" ")));

export default defineCommand({
  meta: { name: "user", description: "List and change users" },
  args: { action: { type: "positional", required: false, description: help }, data: dataArg, json: jsonArg },
  run({ args }): void {
    const [action = "", name = "", value = ""] = args._;
    if (!Object.hasOwn(forms, action) || forms[action]?.length !== args._.length - 1) {
      throw new Error(`usage:${help}`);
    }
    using data = openData(args.data);
    if (action === "list") list(data, args.json);
    else say(data.db.atomically(() => change(data, action, name, value.toLowerCase())));
  },
});

/** Returns what to tell the user. */
function change({ users, record }: AdminData, action: string, name: string, value: string): string {
  const user = users.requireByName(name);
  switch (action) {
    case "rm":
      record("remove_user", { user: name });
      users.remove(name);
      return `removed ${name}`;
    case "role": {
      const role = oneOf(value, roles);
      record("update_user", { user: name, role });
      users.update(name, { role });
      return `the role of ${name} is ${role}`;
    }
    case "mcp":
    case "agent": {
      const flag = { [action]: oneOf(value, ["on", "off"]) === "on" };
      record("update_user", { user: name, ...flag });
      users.update(name, flag);
      return `${action} is ${value} for ${name}`;
    }
    default: {
      const entry = { [value]: action === "unset" ? null : action === "allow" };
      record("update_user", { user: name, policy: entry });
      const changed = users.update(name, { policy: changePolicy(user.policy, entry) });
      const holds = [...users.actorOf(changed).permissions].some((held) => held === value);
      return `${name} ${holds ? "holds" : "does not hold"} ${value}${user.role === "admin" ? ", as an admin" : ""}`;
    }
  }
}

function oneOf<Word extends string>(given: string, words: readonly Word[]): Word {
  const word = words.find((known) => known === given);
  if (!word) throw new Error(`"${given}" is not one of ${words.join(", ")}`);
  return word;
}

function list({ users }: AdminData, json: boolean | undefined): void {
  const rows = users.list().map((user) => {
    const { id, name, role, mcp, agent, policy, folders } = user;
    return { id, name, role, mcp, agent, policy, folders, ...ssoStanding(user) };
  });
  printList("users", rows, json, {
    NAME: ({ name }) => name,
    ROLE: ({ role }) => role,
    ...(rows.some(({ sso }) => sso) && { SSO: ({ sso }) => sso ?? "" }),
    MCP: ({ mcp }) => (mcp ? "on" : "off"),
    AGENT: ({ agent }) => (agent ? "on" : "off"),
    FOLDERS: ({ folders }) => (folders ? folders.join(", ") || "none" : "all"),
    POLICY: ({ policy }) => describePolicy(policy),
  });
}

function describePolicy(policy: User["policy"]): string {
  return Object.entries(policy)
    .map(([permission, allowed]) => (allowed ? "+" : "-") + permission)
    .join(" ");
}
