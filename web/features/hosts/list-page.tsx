import { FileUp, Play, Plus, RefreshCw, Server } from "lucide-react";
import pLimit from "p-limit";
import { type ReactNode, useState } from "react";
import type { Host } from "#features/hosts/inventory.ts";
import { api } from "#web/api/client.ts";
import { apiAll, useApiList } from "#web/api/hooks.ts";
import { useQueryParams } from "#web/api/location.ts";
import { Badge, StateBadge } from "#web/ui/badge.tsx";
import { Button } from "#web/ui/button.tsx";
import { useDebounced } from "#web/ui/debounce.ts";
import { SearchInput, Select } from "#web/ui/field.tsx";
import { count } from "#web/ui/format.ts";
import { Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Page } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import { toast } from "#web/ui/toast.tsx";
import { VirtualList } from "#web/ui/virtual-list.tsx";
import { HostDialog } from "./host-dialog.tsx";
import styles from "./hosts.module.css";
import { ImportDialog } from "./import-dialog.tsx";
import { hostTopics, loginLine, stateLooks, useInventory } from "./inventory.ts";
import { RunDialog } from "./run-dialog.tsx";
import { Summary, SummaryButton } from "./summary.tsx";

interface Filter {
  tag?: string;
  search?: string;
}

/** Fewer than a browser's connections to one server, so that the page stays live meanwhile. */
const checksAtOnce = 4;

export function ListPage(): ReactNode {
  const [{ tag, search, open }, setParams] = useQueryParams();
  const filter = { tag, search: useDebounced(search?.trim() || undefined) };
  const list = useApiList("GET /api/hosts", filter, "hosts", { live: hostTopics, keepPrevious: true });
  const tags = useInventory()?.tags ?? [];
  const close = (): void => setParams({ open: "" });
  const isFiltered = Boolean(tag || filter.search);

  const actions = (
    <>
      <Button icon={FileUp} needs="inventory/edit" onClick={() => setParams({ open: "import" })}>
        Import
      </Button>
      <Button icon={Plus} needs="inventory/edit" onClick={() => setParams({ open: "add" })}>
        Add a host
      </Button>
      <Button variant="primary" icon={Play} needs="hosts" onClick={() => setParams({ open: "run" })}>
        Run a command
      </Button>
    </>
  );
  const tagOptions = tags.map(({ name, hosts }) => ({ value: name, label: `${name} (${hosts})` }));
  const toolbar = (
    <>
      <SearchInput
        label="Name or address"
        hotkey="/"
        value={search ?? ""}
        onValue={(search) => setParams({ search })}
      />
      <Select
        aria-label="Tag"
        options={[{ value: "", label: "All tags" }, ...tagOptions]}
        value={tag ?? ""}
        onValue={(tag) => setParams({ tag })}
      />
      <Spacer />
      <CheckButton filter={filter} />
      <SummaryButton />
    </>
  );
  const empty = isFiltered ? (
    <EmptyState icon={Server} title="No host matches">
      Remove a filter to see more.
    </EmptyState>
  ) : (
    <EmptyState icon={Server} title="No hosts yet">
      Add a host or import an ssh config. Once an admin has confirmed its host key, commands run there with a
      live terminal.
    </EmptyState>
  );

  return (
    <Page
      title="Hosts"
      width="full"
      actions={actions}
      toolbar={(isFiltered || list.data?.length !== 0) && toolbar}
    >
      <Summary />
      <Loaded query={list}>
        {(hosts) =>
          hosts.length === 0 ? (
            empty
          ) : (
            <VirtualList label="Hosts" items={hosts} itemKey={({ id }) => id} onEnd={list.loadMore}>
              {(host) => <HostLine host={host} />}
            </VirtualList>
          )
        }
      </Loaded>
      {open === "add" && <HostDialog onClose={close} />}
      {open === "import" && <ImportDialog onClose={close} />}
      {open === "run" && <RunDialog target={tag && `tag:${tag}`} onClose={close} />}
    </Page>
  );
}

/** Checks every host that the filter finds and that the user can sign in to. */
function CheckButton({ filter }: { filter: Filter }): ReactNode {
  const [busy, setBusy] = useState(false);
  async function checkAll(): Promise<void> {
    const { hosts } = await apiAll("GET /api/hosts", { ...filter, limit: 200 }, "hosts");
    const ready = hosts.filter(({ hostKey, key }) => hostKey && key?.folder);
    const checked = await pLimit(checksAtOnce).map(ready, ({ id }) =>
      api("POST /api/hosts/:host/check", { host: id }),
    );
    toast(`Reached ${checked.filter(({ problem }) => !problem).length} of ${count(hosts.length, "host")}`);
  }
  async function start(): Promise<void> {
    setBusy(true);
    await checkAll().catch(toast.error);
    setBusy(false);
  }
  return (
    <Button icon={RefreshCw} needs="hosts" busy={busy} onClick={start}>
      Check all
    </Button>
  );
}

function HostLine({ host }: { host: Host }): ReactNode {
  const { id, name, state, tags, facts, checkedAt } = host;
  return (
    <Row>
      <span className={styles.state}>
        <StateBadge plain state={state} {...stateLooks[state]} />
      </span>
      <RowLink href={`/hosts/${id}`}>{name}</RowLink>
      <Text muted mono truncate wideOnly className={styles.detail}>
        {loginLine(host)}
      </Text>
      <span className={styles.tags}>
        {tags.map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
      </span>
      <Spacer />
      <Text muted truncate wideOnly className={styles.detail}>
        {facts?.system}
      </Text>
      <Text muted wideOnly className={styles.time}>
        {checkedAt && <Time value={checkedAt} />}
      </Text>
    </Row>
  );
}
