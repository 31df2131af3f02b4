import { Download, FileUp, Keyboard, Plus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useQueryParams } from "#web/api/location.ts";
import { Button, LinkButton } from "#web/ui/button.tsx";
import { showDialog } from "#web/ui/confirm.tsx";
import { count } from "#web/ui/format.ts";
import { useHotkey } from "#web/ui/hotkey.ts";
import { Inline } from "#web/ui/layout.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { onDemand } from "#web/ui/on-demand.tsx";
import { Loaded, Notice } from "#web/ui/states.tsx";
import { useProject, useRoleRefusal } from "../frame/project.ts";
import { InProject, ProjectPage } from "../frame/project-page.tsx";
import { exportUrl } from "../links.ts";
import { WithOptions } from "../properties/options.tsx";
import type { Changes } from "../properties/properties.ts";
import styles from "./board.module.css";
import { useCards, wholeBoard } from "./cards.ts";
import { NoTasks } from "./no-tasks.tsx";
import { TaskArea } from "./task-area.tsx";
import { Toolbar } from "./toolbar.tsx";
import { useView } from "./view.ts";

const TaskPanel = onDemand(() => import("../task/task-panel.tsx"), "TaskPanel");
const NewTaskDialog = onDemand(() => import("./new-task.tsx"), "NewTaskDialog");
const KeysDialog = onDemand(() => import("./keys-dialog.tsx"), "KeysDialog");
const Trash = onDemand(() => import("./trash.tsx"), "Trash");

const showKeys = (): void => showDialog((close) => <KeysDialog onClose={close} />);

export function TasksPage(): ReactNode {
  return (
    <InProject>
      <WithOptions>
        <Tasks />
      </WithOptions>
    </InProject>
  );
}

function Tasks(): ReactNode {
  const { projectId, path } = useProject();
  const refusal = useRoleRefusal("member");
  const [params, setParams] = useQueryParams();
  const view = useView();
  const [creating, setCreating] = useState<Changes>();
  useHotkey(refusal ? undefined : "c", () => setCreating({}));
  useHotkey("?", showKeys);

  const board = useCards(view);
  const { cards } = board;
  const tags = useMemo(() => [...new Set(cards.flatMap((card) => card.tags ?? []))].sort(), [cards]);

  const importHref = `${path}/settings/transfer`;
  const create = (
    <Button variant="primary" icon={Plus} disabledReason={refusal} onClick={() => setCreating({})}>
      New task
    </Button>
  );
  const actions = (
    <>
      <Menu
        label="More for these tasks"
        items={[
          { label: "Import from CSV", icon: FileUp, href: importHref, disabledReason: refusal },
          {
            label: "Export as CSV",
            icon: Download,
            download: exportUrl(projectId, "csv", view.list?.listId),
          },
          {
            label: "Export as JSON",
            icon: Download,
            download: exportUrl(projectId, "json", view.list?.listId),
          },
          "separator",
          { label: "Keyboard shortcuts", icon: Keyboard, onSelect: showKeys },
        ]}
      />
      {create}
    </>
  );
  const start = (
    <Inline>
      {create}
      <LinkButton icon={FileUp} href={importHref} disabledReason={refusal}>
        Import from CSV
      </LinkButton>
    </Inline>
  );

  return (
    <ProjectPage width="full" actions={actions} toolbar={<Toolbar tags={tags} />}>
      <div className={styles.split}>
        <div className={styles.tasks} data-scroller>
          {view.place === "trash" ? (
            <Trash />
          ) : (
            <Loaded query={board.query}>
              {() => (
                <>
                  {board.isCapped && (
                    <Notice action={<Button onClick={() => board.loadMore(wholeBoard)}>Load more</Button>}>
                      These are the first {count(cards.length, "task")}. A list, a filter or a search reaches
                      the rest.
                    </Notice>
                  )}
                  <TaskArea
                    board={board}
                    tags={tags}
                    empty={board.cut.size === 0 && <NoTasks start={start} />}
                    onCreate={setCreating}
                  />
                </>
              )}
            </Loaded>
          )}
        </div>
        {params.task && (
          <TaskPanel
            taskRef={params.task}
            tags={tags}
            onClose={() => setParams({ task: undefined }, { push: true })}
          />
        )}
      </div>
      {(creating || params.new === "task") && (
        <NewTaskDialog
          defaults={{ ...view.defaults, ...creating }}
          onClose={() => {
            setCreating(undefined);
            setParams({ new: undefined });
          }}
        />
      )}
    </ProjectPage>
  );
}
