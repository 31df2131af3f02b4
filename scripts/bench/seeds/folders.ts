const jobNames = ["build", "test", "lint", "format", "clean", "deploy", "docs", "release"];
const each = (write: (name: string) => string): string => jobNames.map(write).join("");

const jobFiles = Object.entries({
  "Taskfile.yml": `version: '3'\ntasks:\n${each((name) => `  ${name}:\n    desc: Do ${name}\n    cmds:\n      - echo ${name}\n`)}`,
  Makefile: `TAG ?= dev\n${each((name) => `.PHONY: ${name}\n${name}: ## Do ${name}\n\techo $(TAG)\n`)}`,
  justfile: each((name) => `# Do ${name}\n${name} tag="dev":\n    echo {{tag}}\n\n`),
  "package.json": JSON.stringify({
    scripts: Object.fromEntries(jobNames.map((name) => [name, `echo ${name}`])),
  }),
  "atkins.yml": `jobs:\n${each((name) => `  ${name}:\n    desc: Do ${name}\n    steps:\n      - run: echo ${name}\n`)}`,
});

/** Each folder has eight jobs from one of five sources, and a directory with none. */
export function workspaceFiles(folderCount: number): Record<string, string> {
  const files = Array.from({ length: folderCount }, (_, index) => {
    const [name, text] = jobFiles[index % jobFiles.length] as [string, string];
    return { [`f${index}/${name}`]: text, [`f${index}/src/main.c`]: "" };
  });
  return Object.assign({}, ...files);
}

/** A file of each kind, near the limits of its size and of its number of jobs. */
export function largestJobFiles(): Record<string, string> {
  const times = (count: number, job: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => job(index)).join("");
  const command = `echo ${"a long command ".repeat(9)}`;
  const scripts = Array.from({ length: 5000 }, (_, index) => [`job${index}`, command]);
  return {
    Makefile: times(5000, (n) => `V${n} ?= x\n## Does ${n}\njob${n}:\n\t${command} $(V${n})\n`),
    justfile: times(5000, (n) => `# Does ${n}\njob${n} name="x":\n    ${command} {{name}}\n`),
    "package.json": JSON.stringify({ scripts: Object.fromEntries(scripts) }, null, 2),
    "Taskfile.yml": `version: "3"\ntasks:\n${times(4500, (n) => `  job${n}:\n    desc: Does ${n}\n    cmds: [echo hi]\n`)}`,
    "atkins.yml": `jobs:\n${times(4500, (n) => `  job${n}:\n    desc: Does ${n}\n    steps: [echo hi]\n`)}`,
  };
}
