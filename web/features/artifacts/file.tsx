import { Download, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ArtifactFile } from "#features/artifacts/tree.ts";
import { apiUrl, upload } from "#web/api/client.ts";
import { useApi, useApiList } from "#web/api/hooks.ts";
import { navigate, useQueryParams } from "#web/api/location.ts";
import { Badge } from "#web/ui/badge.tsx";
import { Button, LinkButton } from "#web/ui/button.tsx";
import { FileButton } from "#web/ui/file-button.tsx";
import { formatSize } from "#web/ui/format.ts";
import { Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { Loaded } from "#web/ui/states.tsx";
import { Tabs } from "#web/ui/tabs.tsx";
import { Time } from "#web/ui/time.tsx";
import { toast } from "#web/ui/toast.tsx";
import styles from "./artifacts.module.css";
import { Changes } from "./changes.tsx";
import { deleteItem, Writer } from "./parts.tsx";
import { artifactHref, headingOf, parentOf } from "./paths.ts";
import { Preview, Source, viewsOf } from "./preview.tsx";

const live = ["artifacts"];

export function FilePage({ path, version }: { path: string; version: number | undefined }): ReactNode {
  const reading = useApi("GET /api/artifacts/file", { path, version }, { live, keepPrevious: true });
  const history = useApiList("GET /api/artifacts/versions", { path, limit: 30 }, "versions", { live });
  const [{ view: asked }, setParams] = useQueryParams();
  const [isUploading, setUploading] = useState(false);

  async function replace([file]: File[]): Promise<void> {
    if (!file) return;
    setUploading(true);
    // A page that follows the latest version shows it by itself.
    const showLatest = (): unknown => version !== undefined && navigate(artifactHref(path));
    await upload("PUT /api/artifacts", { path }, file).then(showLatest, toast.error);
    setUploading(false);
  }

  const file = reading.error ? undefined : reading.data;
  const versions = history.data ?? [];
  const others = versions.filter((other) => other.version !== file?.version);
  const views = file ? viewsOf(file, others.length > 0) : [];
  const view = views.find(({ value }) => value === asked)?.value ?? views[0]?.value ?? "preview";

  const actions = file && (
    <>
      <FileButton icon={Upload} needs="artifact/edit" busy={isUploading} onFiles={replace}>
        New version
      </FileButton>
      <LinkButton
        variant="primary"
        icon={Download}
        href={apiUrl("GET /api/artifacts/download", { path, version: file.version })}
        download
      >
        Download
      </LinkButton>
      <Menu
        label="More for this file"
        items={[deleteItem(path, "file", () => navigate(artifactHref(parentOf(path))))]}
      />
    </>
  );

  return (
    <Page
      {...headingOf(path)}
      width="full"
      badge={
        file && file.version < (versions[0]?.version ?? 0) && <Badge tone="warning">Older version</Badge>
      }
      actions={actions}
      toolbar={
        views.length > 1 && (
          <Tabs label="View" tabs={views} value={view} onValue={(view) => setParams({ view })} />
        )
      }
    >
      <Loaded query={reading}>
        {(file) => (
          <div className={styles.layout}>
            <div key={file.version} className={styles.view}>
              {view === "preview" && <Preview file={file} />}
              {view === "source" && <Source file={file} />}
              {view === "changes" && <Changes file={file} others={others} />}
            </div>
            <aside className={styles.aside}>
              <Section title="Versions">
                <div className={styles.compact}>
                  {versions.map((other) => (
                    <VersionRow
                      key={other.version}
                      file={other}
                      view={asked}
                      isShown={other.version === file.version}
                    />
                  ))}
                </div>
                {history.loadMore && <Button onClick={history.loadMore}>Show older</Button>}
              </Section>
            </aside>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function VersionRow({
  file,
  view,
  isShown,
}: {
  file: ArtifactFile;
  view: string | undefined;
  isShown: boolean;
}): ReactNode {
  return (
    <Row aria-current={isShown} className={styles.version}>
      <RowLink href={artifactHref(file.path, file.version, view)}>Version {file.version}</RowLink>
      <Text muted small>
        <Time value={file.updatedAt} />
      </Text>
      <Text small truncate>
        <Writer file={file} />
      </Text>
      <Text muted small>
        {formatSize(file.size)}
      </Text>
    </Row>
  );
}
