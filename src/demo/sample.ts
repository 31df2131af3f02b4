import type { InputOf } from "#catalog.ts";
import { day, fromNow } from "#lib/time.ts";
import type { Call } from "./caller.ts";

export type Team = Record<"admin" | "developer" | "claude", Call>;

export async function addWorkflow({ admin }: Team): Promise<void> {
  const api = { kind: "job", folder: "api" } as const;
  const { id } = await admin("POST /api/workflows", {
    name: "Release to staging",
    description: "Checks and builds both applications, then migrates the staging database.",
    sidebar: true,
    steps: [
      { ...api, job: "lint", id: "lint" },
      { ...api, job: "test", id: "test", needs: [], retries: 1 },
      { ...api, job: "build", id: "api", needs: ["lint", "test"] },
      { kind: "job", folder: "storefront", job: "build", id: "storefront", needs: [] },
      { ...api, job: "migrate", id: "migrate", args: ["DATABASE=staging"], needs: ["api", "storefront"] },
    ],
  });
  await admin("POST /api/schedules", { workflow: id, cron: "0 6 * * mon-fri" });
  await admin("POST /api/schedules", { folder: "infra", job: "health", cron: "*/5 * * * *" });
  await admin("POST /api/workflows/:workflow/runs", { workflow: id });
}

export async function addNotes({ admin, developer, claude }: Team): Promise<void> {
  await claude("POST /api/notes", { body: "The coverage report is at `api/coverage.md`, under Artifacts." });
  const { id } = await admin("POST /api/notes", {
    body: "@developer `renew-certs` fails on the DNS challenge. Can you look before Friday?",
  });
  await developer("POST /api/notes/:id/comments", {
    id,
    state: "working",
    body: "The zone's TTL is an hour. I am lowering it in SHOP-6.",
  });
  await developer("POST /api/notes", {
    body: "@admin the canary of **2.14** is healthy. The deploy waits for your `y` in its terminal.",
  });
}

const plan = `# Refunds

A customer asks for a refund from the order's page, and support approves it.

1. Add the \`refunds\` table.
2. Call the payment provider once for each refund.
3. Send the receipt by mail.
`;

export async function addBoard({ admin, developer, claude }: Team): Promise<void> {
  const { projectId } = await admin("POST /api/projects", {
    name: "Shop",
    key: "SHOP",
    description: "The storefront, its API and what they run on.",
    folders: ["api", "storefront", "infra"],
  });
  const roles = { developer: "member", claude: "member", guest: "viewer" } as const;
  for (const [user, role] of Object.entries(roles))
    await admin("PUT /api/projects/:id/members/:user", { id: projectId, user, role });
  const { projectAgentId } = await admin("POST /api/projects/:projectId/agents", {
    projectId,
    name: "Bug fixer",
    appearance: { color: "#8b5cf6" },
    prompt: "Reproduce the bug with a test, then fix it.",
  });

  const createTask = "POST /api/projects/:projectId/tasks";
  const { taskId } = await admin(createTask, {
    projectId,
    name: "Let customers ask for a refund",
    description: "Support handles about forty refunds a week by mail. The plan is in the document below.",
    taskTypeKey: "feature",
    status: "In Progress",
    priority: "High",
    assigneeId: "developer",
    dueDate: fromNow(5 * day).slice(0, 10),
    tags: ["payments"],
  });
  const tasks: Array<Omit<InputOf<typeof createTask>, "projectId">> = [
    { name: "Add the refunds table", status: "Done", parentId: taskId },
    { name: "Send the refund's receipt", status: "To Do", parentId: taskId },
    {
      name: "A coupon applies twice after going back",
      status: "In Review",
      taskTypeKey: "bug",
      priority: "Critical",
      delegatedToAgentId: projectAgentId,
      checks: [
        { folder: "api", job: "test" },
        { folder: "storefront", job: "e2e" },
      ],
    },
    { name: "Search ignores accents", status: "Triage", taskTypeKey: "bug", tags: ["search"] },
    {
      name: "Lower the zone's TTL for certificate renewals",
      status: "In Progress",
      taskTypeKey: "chore",
      assigneeId: "developer",
    },
    { name: "Show delivery dates in the cart", status: "To Do", taskTypeKey: "feature", priority: "Medium" },
    {
      name: "Find out why the backup has doubled in size",
      status: "To Do",
      taskTypeKey: "investigation",
      priority: "Low",
    },
    { name: "Build images for arm64", status: "Done", taskTypeKey: "chore", assigneeId: "admin" },
  ];
  for (const task of tasks) await developer(createTask, { projectId, ...task });
  const { taskId: payout } = await developer(createTask, {
    projectId,
    name: "Pay the refund out",
    status: "In Progress",
    parentId: taskId,
    blockedBy: ["SHOP-2"],
  });
  await developer("PATCH /api/tasks/:taskId", { taskId: "SHOP-3", blockedBy: [payout] });

  const { artifactId } = await claude("POST /api/tasks/:taskId/documents", {
    taskId,
    name: "Plan",
    content: plan,
  });
  await developer("POST /api/documents/:artifactId/comments", {
    artifactId,
    anchorText: "once for each refund",
    content: "Use the refund's ID as the idempotency key.",
  });
  await developer("POST /api/tasks/:taskId/comments", { taskId, content: "The migration is on staging." });
}

export async function addGuidance({ developer }: Team): Promise<void> {
  await developer("POST /api/skills", {
    projectId: "SHOP",
    name: "release",
    description: "Use when asked to release or to deploy.",
    content:
      "# Releasing\n\n1. Run the workflow Release to staging.\n2. Ask admin in a note to run `deploy`.\n",
  });
  await developer("POST /api/saved-prompts", {
    projectId: "SHOP",
    key: "review",
    description: "Review the branch",
    content: "Review this branch's changes. List what could break, worst first.",
  });
}

/** One fails and opens a task, two take a while, one awaits approval, and the deploy waits for an answer. */
export async function startRuns({ admin, developer, claude }: Team): Promise<void> {
  await admin("PATCH /api/folder-settings", {
    folder: "api",
    jobs: { deploy: { allow: ["admin"], timeout: 3600 } },
  });
  await admin("PATCH /api/folder-settings", {
    folder: "infra",
    jobs: { "renew-certs": { reportTo: "SHOP" }, restore: { approval: true } },
  });
  await claude("POST /api/runs", {
    folder: "infra",
    job: "restore",
    reason: "Staging needs last night's data",
  });
  await developer("POST /api/runs", { folder: "infra", job: "renew-certs" });
  await developer("POST /api/runs", { folder: "infra", job: "backup" });
  await claude("POST /api/runs", { folder: "storefront", job: "e2e" });

  await admin("POST /api/runs", { folder: "api", job: "deploy", reason: "Release 2.14: refunds" });
}
