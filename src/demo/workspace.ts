const paint = (code: number) => (text: string) => `\x1b[${code}m${text}\x1b[0m`;
const [bold, dim, red, green, yellow, cyan] = [
  paint(1),
  paint(90),
  paint(31),
  paint(32),
  paint(33),
  paint(36),
];

/** A script that prints these lines, `pause` seconds apart, and then runs `end`. */
function printing(description: string, pause: number, lines: string[], end = ""): string {
  const steps = lines.map((line) => `printf '%s\\n' '${line}'; sleep ${pause}`);
  return ["#!/bin/sh", `# ${description}`, ...steps, end, ""].join("\n");
}

const step = (title: string): string => `${cyan("==>")} ${bold(title)}`;
const done = (text: string, time: string): string => `    ${green("✓")} ${text.padEnd(52)} ${dim(time)}`;

const deploy = [
  step("Building api 2.14.0"),
  done("download modules", "1.2s"),
  done("compile linux/amd64", "18.4s"),
  done("compile linux/arm64", "19.1s"),
  "",
  step("Running tests"),
  ...["auth", "billing", "orders", "search", "webhooks"].map((name, index) =>
    done(`internal/${name}`, `${index + 1}.${(index * 7) % 10}s`),
  ),
  `    ${green("412 passed")}, 0 failed, coverage 87.3%`,
  "",
  step("Pushing registry.example.com/api:2.14.0"),
  done("layer 5f70bf18a086  2.8 MB", "0.4s"),
  done("layer 9c1b6dd6c1e6  14.2 MB", "1.9s"),
  "",
  step("Planning migrations"),
  `    ${green("+")} 0047_order_refunds.sql       create table refunds`,
  `    ${yellow("~")} 0048_index_orders.sql        create index concurrently`,
  "",
  step("Rolling out the canary"),
  done("api-1 healthy, p99 41 ms", "12s"),
  done("api-2 healthy, p99 38 ms", "11s"),
  "",
];

const promote = `printf '${yellow("?")} ${bold("Promote 2.14.0 to all 6 instances?")} [y/N] '; read -r answer
case "$answer" in
  [yY]*) echo '${done("6 of 6 instances run 2.14.0", "31s")}' ;;
  *) echo 'Rolled the canary back.'; exit 1 ;;
esac`;

const apiPipeline = `jobs:
  lint:
    desc: Check formatting and common mistakes
    steps:
      - name: Check 214 files
        run: sleep 0.5; echo No problems
  test:
    desc: Run the unit tests, and leave a coverage report
    steps:
      - for: part in ["auth", "billing", "orders"]
        run: sleep 0.4; echo "ok  internal/\${{ part }}"
      - name: Keep the report
        run: mkdir -p "$TASK_UI_ARTIFACTS/api" && cp docs/coverage.md "$TASK_UI_ARTIFACTS/api/"
  build:
    desc: Compile the server for both architectures
    steps:
      - for: arch in ["amd64", "arm64"]
        run: sleep 0.4; echo "Built linux/\${{ arch }}"
  migrate:
    desc: Apply pending migrations to the database that you name
    requires: [DATABASE]
    steps:
      - run: echo "Applied 0047_order_refunds.sql to \${{ DATABASE }}"
`;

const coverage = `# Coverage

| Package | Lines |
| ------- | ----- |
| auth    | 94.1% |
| billing | 82.6% |
| orders  | 85.2% |
`;

const checkouts = ["cart keeps items", "coupon applies", "guest checkout", "saved card", "refund by mail"];
const tables = ["customers", "products", "orders", "order_items", "invoices", "shipments"];

/** A small shop's repositories. The jobs need only a shell, as they just print what such jobs would. */
export const sampleFiles: Record<string, string> = {
  "api/atkins.yml": apiPipeline,
  "api/docs/coverage.md": coverage,
  "api/scripts/deploy": printing("Build, test and roll out to production", 0.04, deploy, promote),
  "storefront/scripts/build": printing("Bundle the shop's pages", 0.3, [
    step("Bundling"),
    done("index.js   148 kB", "0.9s"),
    done("index.css   21 kB", "0.2s"),
  ]),
  "storefront/scripts/e2e": printing("Drive checkout in three browsers", 5, [
    "Running 15 tests",
    ...["chromium", "firefox", "webkit"].flatMap((browser) =>
      checkouts.map((name) => `  ${green("✓")} ${dim(browser)} checkout › ${name}`),
    ),
  ]),
  "infra/scripts/backup": printing(
    "Dump the database to cold storage",
    15,
    tables.map((table) => `dumping table public.${table}`),
  ),
  "infra/scripts/restore": printing(
    "Replace the staging database with the last backup",
    0.5,
    tables.map((table) => `restoring table public.${table}`),
  ),
  "infra/scripts/health": printing("Ask each service how it is", 0.1, [
    done("api", "41ms"),
    done("storefront", "12ms"),
  ]),
  "infra/scripts/renew-certs": printing(
    "Renew the certificates that expire soon",
    0.1,
    ["Renewing shop.example.com", `${red("error:")} the DNS challenge timed out`],
    "exit 1",
  ),
};
