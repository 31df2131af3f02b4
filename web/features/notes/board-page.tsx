import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { NoteState } from "#features/notes/tables.ts";
import { useAction, useApi, useApiList } from "#web/api/hooks.ts";
import { navigate, useQueryParams } from "#web/api/location.ts";
import { lookOf } from "#web/ui/badge.tsx";
import { useDebounced } from "#web/ui/debounce.ts";
import { SearchInput, Select } from "#web/ui/field.tsx";
import { Page } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { Tabs } from "#web/ui/tabs.tsx";
import { VirtualList } from "#web/ui/virtual-list.tsx";
import { Composer } from "./composer.tsx";
import { useLinked } from "./linked.ts";
import styles from "./notes.module.css";
import { NoteThread } from "./thread.tsx";

const tabs = [
  { value: "all", label: "All" },
  { value: "mine", label: "Naming me" },
];
const states = ["open", "working", "done", "failed"].map((value) => ({ value, label: lookOf(value).label }));

export function BoardPage(): ReactNode {
  const linked = useLinked("note");
  return linked ? <LinkedNote id={linked} /> : <Board />;
}

function Board(): ReactNode {
  const [{ show = "all", state = "", q = "" }, setParams] = useQueryParams();
  const filter = {
    mention: show === "mine" ? undefined : "*",
    state: (state || "all") as NoteState,
    search: useDebounced(q),
  };
  const notes = useApiList("GET /api/notes", filter, "notes", { live: ["notes"], keepPrevious: true });
  const post = useAction("POST /api/notes");
  const isFiltered = show !== "all" || state || q;

  async function send(body: string): Promise<void> {
    await post.mutateAsync({ body });
    setParams({ show: "", state: "", q: "" });
  }

  const toolbar = (
    <>
      <Tabs
        label="Which notes"
        tabs={tabs}
        value={show}
        onValue={(show) => setParams({ show: show === "all" ? "" : show })}
      />
      <Select
        aria-label="State"
        options={[{ value: "", label: "Any state" }, ...states]}
        value={state}
        onValue={(state) => setParams({ state })}
      />
      <SearchInput
        label="Search the notes"
        hotkey="/"
        maxLength={200}
        value={q}
        onValue={(q) => setParams({ q })}
      />
    </>
  );

  return (
    <Page title="Notes" width="narrow" toolbar={toolbar}>
      <Composer
        draftKey="board"
        label="New note"
        placeholder="Leave a note. Name @someone to ask them, or @claude to have it done."
        action="Post"
        needs="note/edit"
        hotkey="c"
        mentions
        onSend={send}
      />
      <Loaded query={notes}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState icon={MessageSquare} title={isFiltered ? "No note matches" : "No notes yet"}>
              {isFiltered
                ? "Remove a filter to see more."
                : "A note that names a person or an agent stays open until they mark it done."}
            </EmptyState>
          ) : (
            <div className={styles.board}>
              <VirtualList
                label="Notes"
                items={items}
                itemKey={({ id }) => id}
                rowHeight={140}
                onEnd={notes.loadMore}
              >
                {(note) => <NoteThread note={note} />}
              </VirtualList>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

/** A link shows its thread whole and alone, however far down the board it has moved. */
function LinkedNote({ id }: { id: string }): ReactNode {
  const note = useApi("GET /api/notes/:id", { id }, { live: ["notes", "prompts"] });
  return (
    <Page
      title={note.data ? `Note from ${note.data.author}` : "Note"}
      crumbs={[{ label: "Notes", href: "/notes" }]}
      width="narrow"
    >
      <Loaded query={note}>
        {(note) => <NoteThread key={note.id} note={note} alone onDeleted={() => navigate("/notes")} />}
      </Loaded>
    </Page>
  );
}
