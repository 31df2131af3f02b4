import { z } from "zod";
import { can, requirePermission } from "#core/actor.ts";
import { cursorField, limitField, nameField, waitField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { RunPage } from "#features/runs/history.ts";
import type { RunServices } from "#features/runs/index.ts";
import { kibibyte } from "#lib/bytes.ts";
import { mostHosts } from "./editor.ts";
import { type Imported, importHosts } from "./importer.ts";
import type { HostServices } from "./index.ts";
import type { Host, HostKey, HostPage, TagCount } from "./inventory.ts";
import type { LoginKey } from "./key-rights.ts";
import type { InventorySummary } from "./summaries.ts";
import type { HostRow } from "./tables.ts";

const operation = operationsOn<HostServices & RunServices>();

const hostField = () => nameField().describe("A host's name or ID");
const portField = () => z.int().min(1).max(65_535);
const addressField = () => nameField().describe("A DNS name or an IP address");
const pagingFields = () => ({ limit: limitField(50, 200), cursor: cursorField() });

const traitFields = () => ({
  key: nameField().nullish().describe("The name or ID of the SSH key that signs in"),
  tags: z.array(nameField()).max(30).optional(),
  secrets: z
    .array(nameField())
    .max(100)
    .optional()
    .describe("The names of the secrets that its runs get; for admins"),
});

const settable = ["name", "address", "port", "user", "key", "tags", "secrets"] as const;

export const hostOperations = [
  operation({
    name: "list_hosts",
    description: "The inventory, by name: how each host is reached, its state and its facts.",
    route: "GET /api/hosts",
    effect: "read",
    permission: "inventory/view",
    credential: "agent",
    input: () => ({
      tag: nameField().optional(),
      search: nameField().optional().describe("Part of a name or an address"),
      ...pagingFields(),
    }),
    handler: ({ limit, ...filter }, { actor, inventory }): HostPage => inventory.list(actor, filter, limit),
  }),

  operation({
    name: "get_inventory",
    description:
      "The tags in use, the SSH keys that you may give a host, and your latest summary from Claude.",
    route: "GET /api/inventory",
    effect: "read",
    permission: "inventory/view",
    credential: "agent",
    handler: (
      _,
      { actor, inventory, inventorySummaries },
    ): { tags: TagCount[]; keys: LoginKey[]; summary: InventorySummary | null } => ({
      tags: inventory.tags(actor),
      keys: can(actor, "inventory/edit") ? inventory.keyRights(actor).usable() : [],
      summary: inventorySummaries.latest(actor),
    }),
  }),

  operation({
    name: "summarize_inventory",
    description:
      "Asks Claude what the inventory holds and what needs attention. It gets no tool that changes anything.",
    route: "POST /api/inventory/summary",
    effect: "create",
    permission: "inventory/view",
    credential: "token",
    input: () => ({ wait: waitField() }),
    async handler(
      { wait: seconds },
      { actor, runs, inventorySummaries, wait },
    ): Promise<InventorySummary | null> {
      const runId = inventorySummaries.ask(actor);
      await wait(seconds, (signal) => runs.untilEnded(runId, signal));
      return inventorySummaries.latest(actor);
    },
  }),

  operation({
    name: "get_host",
    description: "One host.",
    route: "GET /api/hosts/:host",
    effect: "read",
    permission: "inventory/view",
    credential: "agent",
    input: () => ({ host: hostField() }),
    handler: ({ host }, { actor, inventory }): Host => inventory.view(actor, inventory.get(actor, host)),
  }),

  operation({
    name: "create_host",
    description: "Adds a host. Nothing runs on it until an admin has confirmed its host key.",
    route: "POST /api/hosts",
    effect: "create",
    permission: "inventory/edit",
    credential: "token",
    audit: settable,
    input: () => ({
      name: nameField(),
      address: addressField(),
      port: portField().default(22),
      user: nameField(),
      ...traitFields(),
    }),
    handler: (input, { actor, inventory, hostEditor }): Host =>
      inventory.view(actor, hostEditor.add(actor, [input], input)[0] as HostRow),
  }),

  operation({
    name: "import_hosts",
    description:
      "Adds the hosts of an ssh config, and says what it skipped. Nothing in it is run or followed.",
    route: "POST /api/inventory/import",
    effect: "create",
    permission: "inventory/edit",
    credential: "token",
    audit: ["key", "tags", "secrets", "preview"],
    input: () => ({
      text: z.string().max(256 * kibibyte),
      user: nameField().optional().describe("For hosts that name none"),
      ...traitFields(),
      except: z.array(nameField()).max(mostHosts).optional().describe("The names of hosts to leave out"),
      preview: z.boolean().optional().describe("Only say what would be added"),
    }),
    handler: (request, { actor, hostEditor }): Promise<Imported> => importHosts(hostEditor, actor, request),
  }),

  operation({
    name: "update_host",
    description: "Changes a host. A new address or port drops its confirmed host key.",
    route: "PATCH /api/hosts/:host",
    effect: "write",
    permission: "inventory/edit",
    credential: "token",
    audit: settable,
    input: () => ({
      host: hostField(),
      name: nameField().optional(),
      address: addressField().optional(),
      port: portField().optional(),
      user: nameField().optional(),
      ...traitFields(),
    }),
    handler: ({ host, ...changes }, { actor, inventory, hostEditor }): Host =>
      inventory.view(actor, hostEditor.update(actor, host, changes)),
  }),

  operation({
    name: "delete_host",
    description: "Takes a host out of the inventory. Its runs stay in the history.",
    route: "DELETE /api/hosts/:host",
    effect: "destructive",
    permission: "inventory/delete",
    credential: "token",
    input: () => ({ host: hostField() }),
    handler: ({ host }, { actor, hostEditor }): void => hostEditor.delete(actor, host),
  }),

  operation({
    name: "scan_host",
    description: "The host keys that the machine at a host's address shows now. It trusts none of them.",
    route: "POST /api/hosts/:host/scan",
    effect: "write",
    permission: "admin",
    credential: "token",
    input: () => ({ host: hostField() }),
    handler: async ({ host }, { actor, hostProber }): Promise<{ hostKeys: HostKey[] }> => ({
      hostKeys: await hostProber.scan(actor, host),
    }),
  }),

  operation({
    name: "confirm_host_key",
    description: "Pins the host key with this fingerprint, in place of any other.",
    route: "PUT /api/hosts/:host/host-key",
    effect: "write",
    permission: "admin",
    credential: "token",
    audit: ["fingerprint"],
    input: () => ({
      host: hostField(),
      fingerprint: nameField().describe("As ssh-keygen -l shows it: SHA256:..."),
    }),
    handler: async ({ host, fingerprint }, { actor, inventory, hostProber }): Promise<Host> =>
      inventory.view(actor, await hostProber.confirm(actor, host, fingerprint)),
  }),

  operation({
    name: "check_host",
    description: "Signs in to a host and reads its facts. If that fails, its `problem` says why.",
    route: "POST /api/hosts/:host/check",
    effect: "write",
    permission: "hosts",
    credential: "token",
    input: () => ({ host: hostField() }),
    async handler({ host }, { actor, inventory, hostProber }): Promise<Host> {
      requirePermission(actor, "inventory/view");
      return inventory.view(actor, await hostProber.check(actor, host));
    },
  }),

  operation({
    name: "list_host_runs",
    description: "The runs on a host, newest first.",
    route: "GET /api/hosts/:host/runs",
    effect: "read",
    permission: "inventory/view",
    credential: "agent",
    input: () => ({ host: hostField(), ...pagingFields() }),
    handler: ({ host, ...paging }, { actor, inventory, hostRuns }): RunPage =>
      hostRuns.ofHost(actor, inventory.get(actor, host).id, paging),
  }),

  operation({
    name: "list_tag_runs",
    description: "The runs that a run of @ssh on a tag has made, one for each host.",
    route: "GET /api/runs/:id/hosts",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    input: () => ({ id: nameField(), ...pagingFields() }),
    handler: ({ id, ...paging }, { actor, runs, hostRuns }): RunPage =>
      hostRuns.ofParent(actor, runs.get(actor, id).id, paging),
  }),
] as const;
