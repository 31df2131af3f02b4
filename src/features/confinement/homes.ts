import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { isWithin } from "#core/folder-scope.ts";
import type { Policy } from "#supervisor/confinement/policy.ts";

/** Where tools look for the server account's keys, and for settings that may hold passwords. */
const credentials = [
  ".ssh",
  ".npmrc",
  ".yarnrc",
  ".yarnrc.yml",
  ".netrc",
  ".git-credentials",
  ".config/git",
  ".cargo/config.toml",
  ".docker/config.json",
  ".kube/config",
];

/** Where they look for its installed programs and versions. */
const installed = [
  ".docker/cli-plugins",
  ".local/bin",
  ".local/lib",
  ".atkins",
  ".tool-versions",
  ".asdf",
  ".nvm",
  ".pyenv",
  ".rbenv",
  ".rustup",
  ".sdkman",
  ".volta",
];

export interface Home {
  path: string;
  /** Those that are still missing. */
  links: Policy["links"];
}

/** The HOME directories of runs that cannot have the real one. They last, so caches do. */
export class Homes {
  constructor(
    private readonly dataDir: string,
    private readonly realHome: string,
  ) {}

  /** A folder's own, which reads the account's tool settings through links. */
  ofFolder(kind: "job" | "claude", folder: string): Home {
    // The hash tells apart folders of the same name.
    const hash = Bun.SHA256.hash(folder, "hex").slice(0, 16);
    const path = this.make(`${kind}-${basename(folder).slice(0, 40)}-${hash}`);
    return this.linking(path, this.present([...credentials, ...installed]));
  }

  /** Makes an empty directory the HOME of one run that is trusted with nothing. `shown` is all that it reads of the real one. */
  ofStranger(path: string): Home & { shown: string[] } {
    const entries = this.present(installed);
    return { ...this.linking(path, entries), shown: entries.map((entry) => join(this.realHome, entry)) };
  }

  /** Claude's configuration directory for one user's prompts. */
  ofClaude(userId: string, login: string): Home {
    const path = join(this.dataDir, "homes", `claude-config-${userId}`);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const link = { path: join(path, basename(login)), target: login };
    return { path, links: existsSync(login) && isMissing(link.path) ? [link] : [] };
  }

  /** With the data directory inside it, the real home takes no new entries. This one does, and links to all of them. */
  ofAdmins(): Home | undefined {
    if (!isWithin(this.dataDir, this.realHome)) return undefined;
    const path = this.make("admins");
    return this.linking(
      path,
      this.entriesAroundData(this.realHome).map((entry) => relative(this.realHome, entry)),
    );
  }

  private present(entries: string[]): string[] {
    return entries.filter((entry) => existsSync(join(this.realHome, entry)));
  }

  private make(name: string): string {
    const path = join(this.dataDir, "homes", name);
    if (mkdirSync(path, { recursive: true, mode: 0o700 })) {
      // Unlike a link, this leaves `git config --global` a file that it can replace.
      const include = `[include]\n\tpath = ${JSON.stringify(join(this.realHome, ".gitconfig"))}\n`;
      writeFileSync(join(path, ".gitconfig"), include, { flag: "wx", mode: 0o600 });
    }
    return path;
  }

  private entriesAroundData(directory: string): string[] {
    if (directory === this.dataDir) return [];
    const entries = readdirSync(directory).map((name) => join(directory, name));
    return entries.flatMap((entry) =>
      isWithin(this.dataDir, entry) ? this.entriesAroundData(entry) : [entry],
    );
  }

  private linking(path: string, entries: string[]): Home {
    const links = entries.map((entry) => ({ path: join(path, entry), target: join(this.realHome, entry) }));
    return { path, links: links.filter((link) => isMissing(link.path)) };
  }
}

function isMissing(path: string): boolean {
  try {
    return !lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return false; // A run has put a file where its directory would be.
  }
}
