import { invalid } from "#core/errors.ts";
import { parseJson } from "#core/json.ts";
import { asList, asRecord, isRecord } from "#lib/record.ts";
import { shorten } from "#lib/shorten.ts";
import { decodeText } from "#lib/text.ts";
import type { Posted } from "./signatures.ts";
import type { Sender } from "./tables.ts";

/** What happened, in the same words for every sender. All of it is the sender's text. */
export interface HookEvent {
  /** `push`, `tag`, `deletion`, `pull_request`, `release`, or the sender's own name for it. */
  name: string;
  action?: string;
  repository?: string;
  defaultBranch?: string;
  /** For a pull request, the branch that it is to be merged into. */
  branch?: string;
  tag?: string;
  commit?: string;
  /** Of a pull request. */
  number?: string;
  fromFork?: boolean;
  sender?: string;
  /** A commit's first line, or what a pull request or a release is called. */
  title?: string;
}

/** The text or number at the first of these dotted paths that has one. */
type Picker = (...paths: string[]) => string | undefined;

const longestValue = 255;

function picker(payload: unknown): Picker {
  const textAt = (path: string): string => {
    const value = path.split(".").reduce((outer, key) => asRecord(outer)[key], payload);
    if (typeof value !== "string" && typeof value !== "number") return "";
    return shorten(
      String(value)
        .trim()
        .split(/\p{Cc}/u, 1)[0] ?? "",
      longestValue,
    );
  };
  return (...paths) => paths.map(textAt).find(Boolean);
}

function refOf(ref = ""): Partial<HookEvent> {
  const [, kind, name] = /^refs\/(heads|tags)\/(.+)$/s.exec(ref) ?? [];
  return kind === "tags" ? { tag: name } : { branch: name ?? (ref || undefined) };
}

/** Every forge tells of a new tag, and of a deleted branch, as it does of new commits. */
function push(payload: Record<string, unknown>): HookEvent {
  const pick = picker(payload);
  const ref = refOf(pick("ref"));
  if (/^0+$/.test(pick("after") ?? "")) return { name: "deletion", ...ref };
  // For an annotated tag, `after` is the tag's own object.
  const commit = pick("checkout_sha", "head_commit.id", "after");
  const head = payload.head_commit ?? asList(payload.commits).find((each) => asRecord(each).id === commit);
  return { name: ref.tag ? "tag" : "push", ...ref, commit, title: picker(head)("message") };
}

/** Forgejo's payloads follow GitHub's. */
function fromGitHub(name: string, payload: Record<string, unknown>): HookEvent {
  const pick = picker(payload);
  const common = {
    action: pick("action"),
    repository: pick("repository.full_name"),
    defaultBranch: pick("repository.default_branch"),
    sender: pick("sender.login"),
  };
  if (name === "push") return { ...push(payload), ...common };
  const head = pick("pull_request.head.sha", "workflow_run.head_sha");
  const headRepository = pick("pull_request.head.repo.full_name", "workflow_run.head_repository.full_name");
  return {
    name,
    ...common,
    branch: pick("pull_request.base.ref", "workflow_run.head_branch"),
    tag: pick("release.tag_name"),
    ...(pick("ref_type") && { [pick("ref_type") === "tag" ? "tag" : "branch"]: pick("ref") }),
    commit: head,
    number: pick("pull_request.number"),
    fromFork: head ? headRepository !== common.repository : undefined,
    title: pick("pull_request.title", "release.name", "issue.title"),
  };
}

function fromGitLab(payload: Record<string, unknown>): HookEvent {
  const pick = picker(payload);
  const name = pick("object_kind", "event_name") ?? "event";
  const common = {
    repository: pick("project.path_with_namespace"),
    defaultBranch: pick("project.default_branch"),
    sender: pick("user_username", "user.username"),
  };
  if (name === "push" || name === "tag_push") return { ...push(payload), ...common };

  const details = asRecord(payload.object_attributes);
  const detail = picker(details);
  const isRequest = name === "merge_request";
  // A comment or a pipeline may belong to a merge request too.
  const request = picker(isRequest ? details : payload.merge_request);
  const isTag = details.tag === true;
  return {
    name: isRequest ? "pull_request" : name,
    ...common,
    action: detail("action", "status") ?? pick("action"),
    branch: request("target_branch") ?? (isTag ? undefined : detail("ref")),
    tag: isTag ? detail("ref") : pick("tag"),
    commit: request("last_commit.id") ?? pick("commit.id"),
    number: request("iid"),
    fromFork: request("iid") ? request("source_project_id") !== request("target_project_id") : undefined,
    title: detail("title") ?? pick("name"),
  };
}

function fromAnyone(payload: unknown): HookEvent {
  const pick = picker(payload);
  return {
    name: pick("type", "event") ?? "event",
    action: pick("action"),
    ...refOf(pick("ref", "branch")),
    commit: pick("commit"),
    title: pick("title"),
  };
}

function parse(payload: Buffer): unknown {
  try {
    return parseJson(decodeText(payload));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function readEvent(sender: Sender, posted: Posted): HookEvent {
  const payload = parse(posted.payload);
  if (sender === "generic") return fromAnyone(payload);
  if (!isRecord(payload)) throw invalid("the payload is not a JSON object");
  if (sender === "gitlab") return fromGitLab(payload);
  const named = ["forgejo", "gitea", "github"].map((forge) => posted.headers.get(`x-${forge}-event`));
  const name = named.find(Boolean);
  if (!name) throw invalid(`the request has no X-${sender === "github" ? "GitHub" : "Forgejo"}-Event`);
  return fromGitHub(shorten(name, longestValue), payload);
}
