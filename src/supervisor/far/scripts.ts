/** All the shell that runs on the far side. It needs a POSIX sh, tar, and for a checkout git. */
import { type Assignment, killedCode, type Source } from "../protocol.ts";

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

/** Reads a pack of one commit on stdin. It prints a line for each kind of file that a commit only points to. */
export function checkOut(dir: string, { commit }: Source): string {
  const format = commit.length === 64 ? "--object-format=sha256" : "";
  return `git init -q --template= ${format} ${quote(`${dir}/work`)} && cd ${quote(`${dir}/work`)} &&
echo ${commit} > .git/shallow && git index-pack --stdin > /dev/null &&
GIT_LFS_SKIP_SMUDGE=1 git checkout -q ${commit} || exit
if [ -s .gitmodules ]; then echo submodules; fi
if grep -qs '^[^#]*filter=lfs' .gitattributes; then echo Git LFS files; fi`;
}

/** These describe this machine. The far side has its own. */
const localVariable = /^(PATH|HOME|USER|LOGNAME|TMPDIR|SSH_AUTH_SOCK|LANG|LANGUAGE|LC_\w+)$/;

/**
 * Hands the command to the terminal's shell through a FIFO, so that no secret is in a file or among a
 * process's arguments. That shell stays beside the command, and tells of its start and its exit.
 * The command may have cleared out /tmp, and a failed redirection would end a shell at `:` but not at `true`.
 */
export function offerCommand(dir: string, { command, cwd, env, size, far }: Assignment): string {
  const files = Object.entries(far?.files ?? {});
  const paths = Object.fromEntries(files.map(([name]) => [name, `${dir}/${name}`]));
  const variables = Object.entries({ ...env, ...paths, TASK_UI_ARTIFACTS: `${dir}/artifacts` })
    .filter(([name]) => /^[a-z_]\w*$/i.test(name) && !localVariable.test(name))
    .map(([name, value]) => quote(`${name}=${value}`));
  const placed = (word: string): string =>
    quote(far?.source ? word.replaceAll(far.source.mark, () => `${dir}/work`) : word);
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
{ read -r pid; say "leader $pid"; read -r code && true > "$dir/over"; say "exit \${code:-${killedCode}}"; } < "$dir/news" & helpers="$helpers $!"`;
}

export function takeCommand(dir: string): string {
  return `eval "$(cat ${quote(`${dir}/start`)})"`;
}

export const countArtifacts = `say "left $(ls -A "$dir/artifacts" | wc -l)"`;

export function packArtifacts(dir: string): string {
  return `cd ${quote(`${dir}/artifacts`)} && tar -cf - .`;
}
