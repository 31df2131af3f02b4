import { unzipSync, zipSync } from "fflate";
import { catalog } from "#catalog.ts";
import type { JsonSchema } from "#core/json-schema.ts";
import type { Operation } from "#core/operation.ts";
import type { Caller, Json } from "../caller.ts";
import { merged } from "./part.ts";
import { type Refs, searchWord } from "./seed.ts";

/** Arguments that name nothing in a folder, project or thread, keyed as `Refs` are. */
const samples: Refs = {
  ...Object.fromEntries(
    ["name", "content", "body", "prompt", "value", "slug", "newString"].map((field) => [field, "sample"]),
  ),
  ...Object.fromEntries(["query", "search", "oldString", "anchorText"].map((field) => [field, searchWord])),
  user: "bystander",
  assigneeId: "bystander",
  password: "another password",
  organization: "team",
  key: "sample",
  "create_project.key": "NEW",
  job: "build",
  file: "scripts/build",
  cron: "@yearly",
  since: "2020-01-01T00:00:00Z",
  timeZone: "UTC",
  text: "SAMPLE=a long value",
  appearance: { color: "#336699" },
  policy: {},
  interactionId: "question",
  version: 1,
  "documents.runId": "a label of the caller's",
  "secrets.name": "SAMPLE",
  "secrets.value": "a long value",
  "update_task_link.id": "link",
  "update_task_link.link": { kind: "branch", name: "main", repo: "a/b" },
  ...merged("samples"),
};

/** Fields that a schema leaves optional but that a call needs to get anywhere. */
const alsoNeeded: Record<string, string[]> = {
  create_thread: ["profileId", "pathId", "cliType"],
  list_threads: ["projectId"],
  create_schedule: ["folder", "job"],
  list_prompts: ["projectId"],
  create_prompt: ["projectId"],
  update_prompt: ["content"],
  note_comment: ["body"],
  ask_prompt: ["folder"],
  update_task_link: ["link"],
  update_task_list: ["name"],
  update_task_label: ["name"],
  ...merged("alsoNeeded"),
};

const looksLikeRef = /^ids?$|Ids?$|^(folder|project|thread|task|workflow|run)s?$/;

/** Fills an operation's arguments by their names, and throws for one that it has no value for. */
export class Arguments {
  readonly fields: string[];
  private readonly needed: string[];
  private readonly schemas: Record<string, JsonSchema>;

  constructor(
    readonly operation: Operation,
    private readonly feature: string,
  ) {
    const { properties = {}, required = [] } = operation.jsonSchema();
    this.schemas = properties;
    this.fields = Object.keys(properties);
    this.needed = [...required, ...(alsoNeeded[operation.name] ?? [])];
  }

  static all() {
    return Object.entries<readonly Operation[]>(catalog).flatMap(([feature, operations]) =>
      operations.map((operation) => new Arguments(operation, feature)),
    );
  }

  lookUp(field: string, refs: Refs): Json {
    return refs[`${this.operation.name}.${field}`] ?? refs[`${this.feature}.${field}`] ?? refs[field];
  }

  /** The least that a call takes. */
  least(refs: Refs) {
    const unknown = this.fields.filter(
      (field) =>
        (this.needed.includes(field) || looksLikeRef.test(field)) && this.choices(field, refs).length === 0,
    );
    if (unknown.length > 0)
      throw new Error(`nothing fills ${unknown} of ${this.operation.name}; see tests/support/everything`);
    return Object.fromEntries(this.needed.map((field) => [field, this.choices(field, refs)[0]]));
  }

  /** `least`, alone and with each filter or switch in turn. */
  variants(refs: Refs) {
    const least = this.least(refs);
    const more = this.fields.flatMap((field) =>
      this.choices(field, refs).map((value) => ({ ...least, [field]: value })),
    );
    return [least, ...more.filter((input) => !Bun.deepEquals(input, least))];
  }

  private choices(field: string, refs: Refs): Json[] {
    const known = this.lookUp(field, refs) ?? this.lookUp(field, samples);
    if (known !== undefined) return [known];
    const { type, enum: values } = this.schemas[field] ?? {};
    if (type === "integer" && this.needed.includes(field)) return [1];
    return values ?? (type === "boolean" ? [true] : []);
  }
}

export const fileFor = (operation: string) =>
  operation === "import_skill" ? zipSync({ "SKILL.md": Buffer.from("sample") }) : "Name\nsample\n";

/** Any operation's answer as text. A WebSocket that the caller may open counts as a success. */
export async function answerOf(caller: Caller, { name, upload }: Operation, input: object) {
  const response = await caller.request(name, input, upload && fileFor(name));
  const text = `${response.headers.get("content-disposition") ?? ""}${await textOf(response)}`;
  return { status: text.includes("this route is a WebSocket") ? 200 : response.status, text };
}

async function textOf(response: Response) {
  const type = response.headers.get("content-type");
  if (type === "application/zip") {
    const files = Object.entries(unzipSync(await response.bytes()));
    return files.map(([name, bytes]) => `${name} ${Buffer.from(bytes)}`).join("\n");
  }
  if (type !== "text/event-stream") return response.text();
  for await (const first of response.body ?? []) return Buffer.from(first).toString();
}
