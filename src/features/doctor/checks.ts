import { readdirSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import type { Config } from "#config/config.ts";
import { refusalOf } from "#core/errors.ts";
import { isWithin } from "#core/folder-scope.ts";
import type { Db } from "#db/database.ts";
import { damageOf } from "#db/whole.ts";
import { findClaude, missingClaude } from "#features/claude/jobs.ts";
import { kernelGaps } from "#features/confinement/kernel.ts";
import { realOrSame } from "#features/confinement/machine.ts";
import { Scanner } from "#features/folders/scanner.ts";
import { Workspace } from "#features/folders/workspace.ts";
import { labelOf as keyLabel } from "#features/keys/keys.ts";
import { sshKeys } from "#features/keys/tables.ts";
import { labelOf as secretLabel } from "#features/secrets/secrets.ts";
import { secrets as secretsTable } from "#features/secrets/tables.ts";
import { Vault } from "#features/secrets/vault.ts";
import type { Users } from "#features/users/users.ts";
import { formatBytes, gibibyte } from "#lib/bytes.ts";
import { second } from "#lib/time.ts";
import { landlockVersion } from "#supervisor/confinement/landlock.ts";

export interface Finding {
  /** A warning limits what works; a failure needs fixing. */
  level: "ok" | "warn" | "fail";
  subject: string;
  text: string;
}

export interface Patient {
  config: Config;
  db: Db;
  users: Users;
}

type Verdict = [level: Finding["level"], text: string];
type Check = (patient: Patient) => Verdict[] | Promise<Verdict[]>;

/** The program behind each source of jobs that needs one. */
const programs: Record<string, string> = {
  taskfile: "task",
  just: "just",
  make: "make",
  composer: "composer",
};

function orElse(problems: Verdict[], fine: string): Verdict[] {
  return problems.length > 0 ? problems : [["ok", fine]];
}

function permissions({ config: { dataDir } }: Patient): Verdict[] {
  const paths = [dataDir, ...readdirSync(dataDir).map((name) => join(dataDir, name))];
  const owner = statSync(dataDir).uid;
  const problems = paths.flatMap((path): Verdict[] => {
    const { mode, uid } = statSync(path, { throwIfNoEntry: false }) ?? { mode: 0, uid: owner };
    if (uid !== owner && !path.endsWith("lost+found"))
      return [["fail", `${path} has another owner than its directory; chown it`]];
    return mode & 0o077 ? [["fail", `other users can open ${path}; chmod go-rwx it`]] : [];
  });
  return orElse(problems, `${dataDir} is private`);
}

function database({ db, users }: Patient): Verdict[] {
  const damage = damageOf(db.$client);
  if (damage) return [["fail", `damaged (${damage}); restore a backup`]];
  return [
    users.hasAdmin()
      ? ["ok", "whole"]
      : ["warn", "there is no admin yet; serve prints a link that creates one"],
  ];
}

function secrets({ config, db }: Patient): Verdict[] {
  const vault = new Vault(config.dataDir);
  const secretRows = db.select().from(secretsTable).where(eq(secretsTable.plain, false)).all();
  const keyRows = db.select().from(sshKeys).all();
  const sealed = [
    ...secretRows.map((row) => ({ value: row.value, label: secretLabel(row) })),
    ...keyRows.map((row) => ({ value: row.privateKey, label: keyLabel(row.name) })),
  ];
  const [first, ...more] = sealed.flatMap(
    ({ value, label }) => refusalOf(() => vault.open(value, label)) ?? [],
  );
  if (!first) return [["ok", `${sealed.length} stored, and all can be decrypted`]];
  return [["fail", more.length > 0 ? `${first}; so with ${more.length} more` : first]];
}

function disk({ config }: Patient): Verdict[] {
  const { bavail, bsize } = statfsSync(config.dataDir);
  return [[bavail * bsize < gibibyte ? "warn" : "ok", `${formatBytes(bavail * bsize)} free`]];
}

function confinement({ config }: Patient): Verdict[] {
  const version = landlockVersion();
  const problems = kernelGaps(version).map((gap): Verdict => ["warn", gap]);
  for (const place of [config.workspace, "/tmp"].filter((outer) =>
    isWithin(realOrSame(config.dataDir), outer),
  )) {
    problems.push([
      "warn",
      `the data directory is inside ${place}, so runs can make no new files directly in it`,
    ]);
  }
  return orElse(problems, `Landlock ${version}`);
}

async function tools({ config }: Patient): Promise<Verdict[]> {
  const scanner = new Scanner(new Workspace(config.workspace, config.dataDir));
  await scanner.ready();
  scanner.stop();

  const needs = new Map([
    ["git", "branches and worktrees"],
    ["ssh-agent", "SSH keys"],
  ]);
  for (const { id, jobs } of scanner.folders) {
    for (const { source } of jobs) if (programs[source]) needs.set(programs[source], `the jobs in ${id}`);
  }
  const problems = [...needs]
    .filter(([name]) => !Bun.which(name))
    .map(([name, use]): Verdict => ["warn", `${name} is not on PATH; ${use} need it`]);
  if (!findClaude()) problems.push(["warn", missingClaude()]);
  for (const { id, errors } of scanner.folders) {
    for (const { file, line, message } of errors)
      problems.push(["warn", `${id}: ${file}:${line}: ${message}`]);
  }
  return orElse(problems, `the ${scanner.folders.length} folders in ${config.workspace} have their tools`);
}

/** Asks as a browser would, with no token: a server that knows this link answers 401. */
async function baseLink({ config: { url } }: Patient): Promise<Verdict[]> {
  const request = { headers: { origin: new URL(url).origin }, signal: AbortSignal.timeout(5 * second) };
  try {
    const response = await fetch(`${url}/api/me`, request);
    const { code, error } = await response.json().catch(() => ({}));
    if (code === "unauthorized") return [["ok", `${url} reaches the server`]];
    return [["fail", `${url} answers ${response.status}${error ? `: ${error}` : ", and not as task-ui"}`]];
  } catch (error) {
    return [
      [
        "fail",
        `nothing answers at ${url} (${(error as NodeJS.ErrnoException).code}); is the server running?`,
      ],
    ];
  }
}

const checks: Record<string, Check> = {
  permissions,
  database,
  secrets,
  disk,
  confinement,
  tools,
  "base link": baseLink,
};

export async function examine(patient: Patient): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [subject, check] of Object.entries(checks)) {
    for (const [level, text] of await check(patient)) findings.push({ level, subject, text });
  }
  return findings;
}
