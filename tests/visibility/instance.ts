import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { permissions } from "#core/permissions.ts";
import { connectMachine } from "#tests/support/agents/machine.ts";
import type { Caller, Json } from "#tests/support/caller.ts";
import {
  failingClaude,
  folderFiles,
  type Refs,
  seedFolder,
  seedInstance,
  seedProject,
  seedThread,
} from "#tests/support/everything/seed.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";

export const markers = { folder: "hushfolder", project: "hushproject", thread: "hushthread" };
export type Kind = keyof typeof markers;
export const kinds = Object.keys(markers) as Kind[];

const [closedFolder, closedKey] = ["vault", "QXZ"];
const policy = Object.fromEntries(permissions.map((name) => [name, name !== "project/view"]));

/** An instance with open things, closed things that carry a marker, and strangers who hold all else. */
export async function startInstance() {
  const claude = process.env.TASK_UI_CLAUDE;
  process.env.TASK_UI_CLAUDE = failingClaude();
  const server = await startServer({
    files: { ...folderFiles("shop", "plain"), ...folderFiles(closedFolder, markers.folder) },
  });
  const sqlite = server.services.db.$client;
  server.user("bystander", { mcp: true });
  server.user("limited", { role: "runner", policy, folders: ["shop"] });
  server.user("outsider", { role: "runner", policy });
  const [owner, limited, outsider] = await Promise.all(["admin", "limited", "outsider"].map(server.signIn));

  const ofTheInstance = await seedInstance(owner);
  const project = await seedProject(owner, "SHOP", "plain", "shop");
  const common = await owner.call("create_skill", {
    scope: "organization",
    name: "common",
    content: "plain",
  });
  const ofTheOrganization = { ...ofTheInstance, "copy_skill.skillId": common.skillId };
  const open = { ...project, ...ofTheOrganization, ...(await seedFolder(owner, "shop", "plain")) };
  const admit = (id: string, user: string) => owner.call("set_project_member", { id, user, role: "admin" });
  for (const user of ["limited", "outsider"]) await admit(project.projectId, user);
  const narrowed = server.user("admin", { projects: [project.projectId] });

  const listeners = await Promise.all([owner, limited, outsider].map((each) => each.socket("watch_events")));
  const heard: Array<Record<string, Json[]>> = listeners.map(() => ({ folder: [], project: [], thread: [] }));
  /** Sorts out the events so far, using one that everyone hears to know that all have arrived. */
  async function sortEvents(kind: Kind) {
    await owner.call("update_instance_settings", { timeZone: "UTC" });
    for (const [index, { messages }] of listeners.entries()) {
      await until(() => messages.some(({ topic }) => topic === "instance-settings"));
      for (const event of messages.splice(0)) {
        // The scanner tells of folders in its own time.
        if (event.topic !== "instance-settings")
          heard[index][event.topic === "folders" ? "folder" : kind].push(event);
      }
    }
  }

  const closed: Record<string, Refs> = {};
  closed.folder = await seedFolder(owner, closedFolder, markers.folder);
  const gated = { folder: closedFolder, job: markers.folder };
  await owner.call("update_folder_settings", {
    folder: closedFolder,
    jobs: { [gated.job]: { approval: true } },
  });
  closed.folder["approvals.id"] = (await server.user("asker", { role: "runner" }).call("run_job", gated)).id;
  writeFileSync(join(server.workspace, closedFolder, "Makefile"), `${markers.folder}-target:\n`);
  await until(async () =>
    JSON.stringify(await owner.call("get_folder", { folder: closedFolder })).includes("-target"),
  );
  await sortEvents("folder");
  closed.project = await seedProject(owner, closedKey, markers.project, closedFolder);
  await admit(closed.project.projectId, "limited");
  await sortEvents("project");
  closed.thread = await seedThread(owner, closed.project, markers.thread);
  await sortEvents("thread");

  const stranger = async (title: string, caller: Caller, closedKinds: Kind[], events?: Json) => ({
    title,
    caller,
    closedKinds,
    heard: events,
    own: { ...(await seedThread(caller, project, "plain")), ...open },
  });
  const strangers = [
    await stranger("a folder-limited admin of the project", limited, ["folder", "thread"], heard[1]),
    await stranger("a non-member", outsider, ["project", "thread"], heard[2]),
    await stranger("the owner's token, narrowed to another project", narrowed, kinds),
  ];
  await owner.call("enable_mcp", { user: "bystander" });
  await owner.call("create_token", { user: "bystander", name: "sample" });
  await owner.call("save_task_type", { organization: "team", key: "sample", name: "Sample" });

  const tables = sqlite
    .query("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE '%audit%'")
    .values()
    .flat();
  const files = [
    ...new Bun.Glob("{artifacts,attachments}/*").scanSync({ cwd: server.dataDir, absolute: true }),
    join(server.dataDir, ".htpasswd"),
  ].map((path) => [path, readFileSync(path)] as const);
  const changes = () => sqlite.query("SELECT total_changes()").values()[0][0];
  // Never committed, so what follows a commit, such as starting a run, never happens either.
  sqlite.run("BEGIN");

  return {
    server,
    owner,
    closed,
    allClosed: { ...closed.thread, ...closed.project, ...closed.folder, ...ofTheOrganization },
    strangers,
    ownerHeard: heard[0],
    connect: (caller: Caller) => connectMachine(caller, closed.project.projectId),
    /** The marker, names and IDs of the closed things of one kind, in lower case. */
    secretsOf(kind: Kind) {
      const ids = JSON.stringify(closed[kind]).match(/\b[0-9A-Z]{26}\b/g);
      const names = { folder: [closedFolder], project: [`"${closedKey}`, `/${closedKey}`], thread: [] };
      return [...new Set([markers[kind], ...names[kind], ...ids])].map((text) => text.toLowerCase());
    },
    rowsHolding: (secrets: string[]) =>
      tables
        .flatMap((table) => sqlite.query(`SELECT * FROM ${table}`).values())
        .map((row) => row.join().toLowerCase())
        .filter((row) => secrets.some((secret) => row.includes(secret)))
        .join("\n"),
    /** Does the work, calls `onChange` if it wrote, and takes it back, so that all calls meet the same data. */
    async rehearse<T>(work: () => Promise<T>, onChange?: () => unknown) {
      const before = changes();
      sqlite.run("SAVEPOINT rehearsal");
      try {
        const result = await work();
        if (changes() !== before) onChange?.();
        return result;
      } finally {
        sqlite.run("ROLLBACK TO rehearsal; RELEASE rehearsal");
        if (changes() !== before) for (const [path, content] of files) writeFileSync(path, content);
      }
    },
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      if (claude === undefined) delete process.env.TASK_UI_CLAUDE;
      else process.env.TASK_UI_CLAUDE = claude;
    },
  };
}
