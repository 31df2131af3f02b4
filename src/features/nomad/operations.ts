import { z } from "zod";
import type { Base } from "#core/base.ts";
import { cursorField, nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { NomadServices } from "./index.ts";
import { jobIdOf } from "./job-spec.ts";
import { listNodes, type NomadNode } from "./nodes.ts";
import type { Placement } from "./placements.ts";
import type { NomadSettingsView } from "./settings.ts";
import { drivers, type Needs } from "./tables.ts";

const operation = operationsOn<Base & RunServices & NomadServices>();

/** The last three are null until the run has begun. */
export interface NomadRunView extends Needs {
  jobId: string;
  allocationId: string | null;
  node: string | null;
  commit: string | null;
}

const plainName = () => z.string().regex(/^[\w-]{1,128}$/, "letters, digits, - and _");
const pem = () =>
  z
    .string()
    .max(100_000)
    .regex(/-----BEGIN /, "PEM text, which starts with -----BEGIN")
    .nullish();

const subjectFields = () => ({
  folder: nameField(),
  job: nameField().optional().describe("Without one, the folder and all below it"),
});

export const nomadOperations = [
  operation({
    name: "get_nomad_settings",
    description: "How Nomad is reached. The token and the client key are never returned.",
    route: "GET /api/nomad",
    effect: "read",
    permission: "admin",
    credential: "agent",
    handler: (_, { nomad }): NomadSettingsView => nomad.settings.view(),
  }),

  operation({
    name: "update_nomad_settings",
    description:
      "What is left out stays, and null clears. A new address drops the token and the client key, unless they come with it.",
    route: "PATCH /api/nomad",
    effect: "write",
    permission: "admin",
    credential: "token",
    audit: ["address", "namespace", "region", "runsAtOnce"],
    input: () => ({
      address: nameField().nullish(),
      token: z
        .string()
        .trim()
        .regex(/^[!-~]{1,8000}$/, "one word of plain characters")
        .nullish(),
      namespace: plainName().optional(),
      region: plainName().nullish(),
      caCertificate: pem(),
      clientCertificate: pem(),
      clientKey: pem(),
      runsAtOnce: z
        .int()
        .min(1)
        .max(1000)
        .optional()
        .describe("Each takes up to three of Nomad's connections"),
    }),
    handler: (changes, { nomad }): NomadSettingsView => nomad.settings.update(changes),
  }),

  operation({
    name: "list_nomad_nodes",
    description: "Asks Nomad for its nodes, at most 200. Its token needs to read nodes for this alone.",
    route: "GET /api/nomad/nodes",
    effect: "read",
    permission: "admin",
    credential: "agent",
    handler: async (_, { nomad }): Promise<{ nodes: NomadNode[] }> => ({
      nodes: await listNodes(nomad.api, 200),
    }),
  }),

  operation({
    name: "list_placements",
    description: "Every folder and job that is set to run on Nomad, or to stay on this machine.",
    route: "GET /api/placements",
    effect: "read",
    permission: "admin",
    credential: "agent",
    input: () => ({ cursor: cursorField() }),
    handler: ({ cursor }, { actor, nomad }): { placements: Placement[]; cursor: string | null } =>
      nomad.placements.list(actor, cursor),
  }),

  operation({
    name: "get_folder_placements",
    description: "Where a folder's jobs run: what holds for the whole folder, then each job's own.",
    route: "GET /api/folder-placements",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ folder: nameField(), dir: z.string().max(1000).optional() }),
    handler: (place, { actor, nomad }): { placements: Placement[] } => ({
      placements: nomad.placements.of(actor, place),
    }),
  }),

  operation({
    name: "set_placement",
    description:
      "Sets a folder or a job to run on Nomad. The driver `local` keeps it here, whatever a folder above says.",
    route: "PUT /api/placements",
    effect: "write",
    permission: "admin",
    credential: "token",
    audit: ["folder", "job", "driver", "image", "cpu", "memory", "constraints", "nodePool"],
    input: () => ({
      ...subjectFields(),
      driver: z.enum(["local", ...drivers]),
      image: z
        .string()
        .regex(/^\w[\w./:@-]{0,499}$/, "an image's name, such as debian:12")
        .optional(),
      cpu: z.int().min(1).max(10_000_000).default(500).describe("In MHz"),
      memory: z.int().min(10).max(10_000_000).default(512).describe("In MiB"),
      constraints: z
        .array(z.string().max(500))
        .max(50)
        .default([])
        .describe("Lines such as `node.class = ci`"),
      nodePool: plainName().optional(),
    }),
    handler: (placement, { actor, nomad }): Placement => nomad.placements.set(actor, placement),
  }),

  operation({
    name: "delete_placement",
    description: "The folder or job then follows the folder above it, or runs on this machine.",
    route: "DELETE /api/placements",
    effect: "destructive",
    permission: "admin",
    credential: "token",
    audit: ["folder", "job"],
    input: subjectFields,
    handler(subject, { actor, nomad }): { deleted: true } {
      nomad.placements.remove(actor, subject);
      return { deleted: true };
    },
  }),

  operation({
    name: "get_run_placement",
    description: "What a run asked of Nomad, and the node and commit that it got. Null for any other run.",
    route: "GET /api/runs/:id/placement",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ id: nameField() }),
    handler({ id }, { actor, runs, nomad }): { placement: NomadRunView | null } {
      const found = nomad.site.find(runs.get(actor, id).id);
      if (!found) return { placement: null };
      const { needs, allocationId, node, commitId: commit } = found;
      return { placement: { ...needs, jobId: jobIdOf(id), allocationId, node, commit } };
    },
  }),
] as const;
