import { kibibyte } from "#lib/bytes.ts";
import { shorten } from "#lib/shorten.ts";

/** What a host said of itself. Whatever its system does not tell is null. */
export interface HostFacts {
  at: string;
  hostname: string | null;
  system: string | null;
  kernel: string | null;
  architecture: string | null;
  cpus: number | null;
  /** Over the last five minutes. */
  load: number | null;
  /** In bytes. */
  memory: number | null;
  memoryFree: number | null;
  /** Of the root file system, in bytes. */
  disk: number | null;
  diskFree: number | null;
  /** In seconds. */
  uptime: number | null;
}

const mark = "task-ui-fact";

/** It only reads. Its lines are marked, as a login script may print some of its own. */
export const factsScript = `
exec 2>/dev/null
fact() { printf '\\n${mark} %s\\n' "$*"; }
fact hostname "$(uname -n)"
fact system "$([ -r /etc/os-release ] && . /etc/os-release; echo "\${PRETTY_NAME:-$(uname -s)}")"
fact kernel "$(uname -sr)"
fact architecture "$(uname -m)"
fact cpus "$(getconf _NPROCESSORS_ONLN)"
read -r _ load _ </proc/loadavg && fact load "$load"
read -r uptime _ </proc/uptime && fact uptime "$uptime"
while read -r name size _; do
  case $name in MemTotal:) fact memory "$size" ;; MemAvailable:) fact memoryFree "$size" ;; esac
done </proc/meminfo
df -Pk / | { read -r _; read -r _ size _ free _; fact disk "$size"; fact diskFree "$free"; }
exit 0
`;

/** Undefined when the script did not run. */
export function readFacts(output: string, at: string): HostFacts | undefined {
  const lines = output.matchAll(new RegExp(`^${mark} (\\w+) (.*)$`, "gm"));
  const said = new Map(Array.from(lines, ([, name, value]) => [name, value]));
  if (said.size === 0) return undefined;
  const text = (name: string): string | null => shorten(said.get(name) ?? "", 100) || null;
  const number = (name: string, unit = 1): number | null => {
    const value = Number.parseFloat(said.get(name) ?? "") * unit;
    return Number.isFinite(value) ? value : null;
  };
  return {
    at,
    hostname: text("hostname"),
    system: text("system"),
    kernel: text("kernel"),
    architecture: text("architecture"),
    cpus: number("cpus"),
    load: number("load"),
    memory: number("memory", kibibyte),
    memoryFree: number("memoryFree", kibibyte),
    disk: number("disk", kibibyte),
    diskFree: number("diskFree", kibibyte),
    uptime: number("uptime"),
  };
}
