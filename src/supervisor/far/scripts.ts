/** All the shell that runs on the far side. It needs a POSIX sh, tar, and for a checkout git. */
import type { Assignment, Source } from "../protocol.ts";

/** One word of sh, whatever the text holds. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * Makes the run's directory, and defines `signal`, which reaches the terminal's session and whatever left
 * it with the run's environment. If the line breaks, the run is killed and its files go.
 */
export const setUp = `
signal() {
  [ -n "$leader" ] || return 1
  [ -d /proc/self ] || { kill -s "$1" -- "-$leader"; return; }
  took=1
  for pid in $(grep -lsE -e "\${dir##*/}/artifacts" -e "\\) [^Z] [0-9]+ [0-9]+ $leader " \\
    /proc/[0-9]*/environ /proc/[0-9]*/stat | cut -d/ -f3 | sort -u)
  do kill -s "$1" "$pid" && took=0; done
  return $took
} 2>/dev/null
leader= helpers=
dir=$(mktemp -d "\${NOMAD_TASK_DIR:-\${TMPDIR:-/tmp}}/task-ui.XXXXXX") &&
  trap '[ -e "$dir/over" ] || signal KILL; kill $helpers 2>/dev/null; rm -rf "$dir"' EXIT && trap exit HUP PIPE TERM &&
  mkdir "$dir/artifacts" && mkfifo "$dir/start" "$dir/news" && say "dir $dir" || say dir`;

/** Reads a pack of one commit on stdin. */
export function checkOut(dir: string, { commit }: Source): string {
  const format = commit.length === 64 ? "--object-format=sha256" : "";
  return `git init -q --template= ${format} ${quote(`${dir}/work`)} && cd ${quote(`${dir}/work`)} &&
echo ${commit} > .git/shallow && git index-pack --stdin && git checkout -q ${commit}`;
}

/** These describe this machine. The far side has its own. */
const localVariable = /^(PATH|HOME|USER|LOGNAME|TMPDIR|SSH_AUTH_SOCK|LANG|LANGUAGE|LC_\w+)$/;

/** Points the paths in the repository, also those inside a pipeline's JSON, at its checkout. */
function relocate(word: string, dir: string, source: Source | undefined): string {
  if (!source) return word;
  const root = new RegExp(`(?<=^|")${RegExp.escape(source.root)}(?=/|"|$)`, "g");
  return word.replace(root, () => `${dir}/work`);
}

/**
 * Hands the command to the terminal's shell through a FIFO, so that no secret is in a file or among a
 * process's arguments. That shell stays beside the command, and tells of its start and its exit.
 */
export function offerCommand(dir: string, { command, cwd, env, size, far }: Assignment): string {
  const files = Object.entries(far?.files ?? {});
  const paths = Object.fromEntries(files.map(([name]) => [name, `${dir}/${name}`]));
  const variables = Object.entries({ ...env, ...paths, TASK_UI_ARTIFACTS: `${dir}/artifacts` })
    .filter(([name]) => /^[a-z_]\w*$/i.test(name) && !localVariable.test(name))
    .map(([name, value]) => quote(`${name}=${value}`));
  const placed = (word: string): string => quote(relocate(word, dir, far?.source));
  const start = `exec 9> ${quote(`${dir}/news`)} 8>&2 2>/dev/null
stty rows ${size.rows} cols ${size.cols}
trap : INT QUIT TERM
(
  exec 2>&8 8>&-
  echo $$ >&9; exec 9>&-
  ${far?.source ? `cd ${placed(cwd)} || exit 127` : ""}
  export ${variables.join(" ")} LANG="\${LANG:-C.UTF-8}"
  exec ${command.map(placed).join(" ")}
)
echo $? >&9`;
  return `${files.map(([name, text]) => `printf %s ${quote(text)} > "$dir"/${quote(name)}`).join("\n")}
printf %s ${quote(start)} > "$dir/start" & helpers=$!
{ read -r pid; say "leader $pid"; read -r code && : > "$dir/over"; say "exit \${code:-137}"; } < "$dir/news" & helpers="$helpers $!"`;
}

export function takeCommand(dir: string): string {
  return `eval "$(cat ${quote(`${dir}/start`)})"`;
}

export const countArtifacts = `say "left $(ls -A "$dir/artifacts" | wc -l)"`;

export function packArtifacts(dir: string): string {
  return `cd ${quote(`${dir}/artifacts`)} && tar -cf - .`;
}
