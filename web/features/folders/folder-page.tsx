import { FileTerminal, FolderLock, FolderSearch, History } from "lucide-react";
import type { ReactNode } from "react";
import type { FolderDetail } from "#features/runs/job-list.ts";
import { useApi } from "#web/api/hooks.ts";
import { usePathAfter, useQueryParams } from "#web/api/location.ts";
import { Slot } from "#web/app/slots.tsx";
import { RunRow } from "#web/features/runs/run-row.tsx";
import { Button, LinkButton } from "#web/ui/button.tsx";
import { SearchInput } from "#web/ui/field.tsx";
import { sentence } from "#web/ui/format.ts";
import { Card } from "#web/ui/layout.tsx";
import { matching } from "#web/ui/match.ts";
import { Menu } from "#web/ui/menu.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded, Notice } from "#web/ui/states.tsx";
import { Directories } from "./directories.tsx";
import { GitLine } from "./git-line.tsx";
import { JobList } from "./job-list.tsx";
import { NoJobs } from "./no-jobs.tsx";
import { crumbsTo, folderHref, historyHref, pathOf } from "./paths.ts";
import { RunDialog } from "./run-dialog.tsx";
import { ShellButton } from "./shell-button.tsx";
import { Skills } from "./skills.tsx";
import { SourceDialog } from "./source-dialog.tsx";

/** With more jobs than this, the list gets a filter. */
const fewJobs = 5;

export function FolderPage(): ReactNode {
  const folder = usePathAfter("/folders");
  const [{ dir }, setParams] = useQueryParams();
  const path = pathOf({ folder, dir });
  const detail = useApi(
    "GET /api/folder",
    { folder: path },
    { live: ["folders", "folder-settings", "runs"] },
  );
  const crumbs = crumbsTo(path);

  const actions = detail.data && (
    <>
      <Slot name="folderActions" folder={folder} dir={dir} />
      <ShellButton path={path} />
      <Menu
        label="More for this folder"
        items={[
          {
            label: "Run a file…",
            icon: FileTerminal,
            needs: "run",
            onSelect: () => setParams({ run: "./" }),
          },
          { label: "History", icon: History, href: historyHref(path) },
          {
            label: "Rules and failure reports",
            icon: FolderLock,
            needs: "folder/view",
            href: `/settings${folderHref(path)}`,
          },
        ]}
      />
    </>
  );

  return (
    <Page
      key={path}
      title={crumbs.at(-1)?.label ?? path}
      crumbs={crumbs.slice(0, -1)}
      badge={<GitLine path={path} />}
      actions={actions}
    >
      <Loaded query={detail}>
        {(loaded) => (
          <>
            <Jobs {...loaded} />
            <Directories path={loaded.id} />
            <Slot name="folderPanels" folder={folder} dir={dir} />
            <RecentRuns path={loaded.id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The jobs, what kept others from being found, and the dialogs that the link may name. */
function Jobs({ id: path, jobs, skills, errors }: FolderDetail): ReactNode {
  const [{ q = "", run, file, line }, setParams] = useQueryParams();
  const shown = matching(
    jobs,
    q,
    ({ id, description, aliases }) => `${id} ${description} ${aliases.join(" ")}`,
  );
  const showSource = (at: { file: string; line: number }): void =>
    setParams({ file: at.file, line: String(at.line) });
  const known = [...jobs, ...skills.flatMap((skill) => skill.jobs)];
  // A link may also name a file, which no list holds.
  const asked = run && (known.find(({ id }) => id === run) ?? { id: run, description: "", parameters: [] });

  return (
    <>
      <Section
        title="Jobs"
        actions={
          (jobs.length > fewJobs || q) && (
            <SearchInput label="Filter the jobs" hotkey="/" value={q} onValue={(q) => setParams({ q })} />
          )
        }
      >
        {errors.map((error) => (
          <Notice
            key={`${error.file}:${error.line}:${error.message}`}
            tone="warning"
            title={`${error.file}, line ${error.line}`}
            action={
              <Button size="sm" onClick={() => showSource(error)}>
                View
              </Button>
            }
          >
            {sentence(error.message)}
          </Notice>
        ))}
        {shown.length > 0 ? (
          <JobList path={path} jobs={shown} onForm={(run) => setParams({ run })} onSource={showSource} />
        ) : (
          <Card>
            {jobs.length > 0 ? (
              <EmptyState icon={FolderSearch} title="No job matches">
                Try fewer words.
              </EmptyState>
            ) : (
              <NoJobs where="this directory" />
            )}
          </Card>
        )}
      </Section>
      <Skills skills={skills} onForm={(run) => setParams({ run })} />
      {asked && <RunDialog key={asked.id} path={path} job={asked} onClose={() => setParams({ run: "" })} />}
      {file && (
        <SourceDialog
          path={path}
          file={file}
          line={Number(line)}
          onClose={() => setParams({ file: "", line: "" })}
        />
      )}
    </>
  );
}

function RecentRuns({ path }: { path: string }): ReactNode {
  const runs = useApi("GET /api/runs", { folder: path, limit: 6 }, { live: ["runs"] }).data?.runs ?? [];
  return (
    runs.length > 0 && (
      <Section
        title="Recent runs"
        actions={
          <LinkButton size="sm" variant="ghost" href={historyHref(path)}>
            All runs
          </LinkButton>
        }
      >
        <Card>
          {runs.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </Card>
      </Section>
    )
  );
}
