import { Boxes, Pencil, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { NomadNode } from "#features/nomad/nodes.ts";
import type { Placement } from "#features/nomad/placements.ts";
import { useAction, useApi, useApiAll } from "#web/api/hooks.ts";
import { Badge } from "#web/ui/badge.tsx";
import { Button } from "#web/ui/button.tsx";
import { confirm, showDialog } from "#web/ui/confirm.tsx";
import { capitalize, sentence } from "#web/ui/format.ts";
import { Text } from "#web/ui/layout.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded, Notice } from "#web/ui/states.tsx";
import { type Column, Table } from "#web/ui/table.tsx";
import { ConnectionForm } from "./connection-form.tsx";
import { describePlacement, subjectLabel } from "./describe.ts";
import { PlacementDialog } from "./placement-dialog.tsx";

const edit = (placement?: Placement): void =>
  showDialog((close) => <PlacementDialog placement={placement} onClose={close} />);

export function NomadPage(): ReactNode {
  const settings = useApi("GET /api/nomad", {});
  return (
    <Page
      title="Nomad"
      width="narrow"
      description="Jobs can run on a Nomad cluster instead of this machine, with the same terminal, secrets and artifacts."
    >
      <Loaded query={settings}>
        {(saved) => (
          <>
            <Section title="Connection">
              <ConnectionForm saved={saved} />
            </Section>
            {saved.address && <Nodes />}
            <Placements isConnected={saved.address !== null} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const nodeColumns: Array<Column<NomadNode>> = [
  { header: "Node", cell: ({ name }) => <Text strong>{name}</Text> },
  { header: "Pool", cell: ({ pool }) => pool, wideOnly: true },
  { header: "Class", cell: (node) => node.class, wideOnly: true },
  { header: "Drivers", cell: ({ drivers }) => drivers.join(", ") },
  {
    header: "State",
    align: "end",
    cell: ({ status }) => (
      <Badge tone={status === "ready" ? "success" : "warning"}>{capitalize(status)}</Badge>
    ),
  },
];

function Nodes(): ReactNode {
  const query = useApi("GET /api/nomad/nodes", {}, { every: 10_000 });
  const empty = <EmptyState title="No nodes yet">Nomad answers, but no client has joined it.</EmptyState>;
  return (
    <Section title="Nodes">
      {query.error ? (
        <Notice tone="danger">{sentence(query.error.message)}</Notice>
      ) : (
        <Loaded query={query}>
          {({ nodes }) => (
            <Table label="Nodes" columns={nodeColumns} rows={nodes} rowKey={({ id }) => id} empty={empty} />
          )}
        </Loaded>
      )}
    </Section>
  );
}

const placementColumns: Array<Column<Placement>> = [
  { header: "Folder or job", cell: (placement) => <Text strong>{subjectLabel(placement)}</Text> },
  { header: "Runs on", cell: (placement) => <Text muted>{describePlacement(placement)}</Text> },
  {
    header: "Actions",
    hideHeader: true,
    align: "end",
    cell: (placement) => <PlacementMenu placement={placement} />,
  },
];

function Placements({ isConnected }: { isConnected: boolean }): ReactNode {
  const query = useApiAll("GET /api/placements", {}, "placements", { live: ["placements"] });
  const add = (
    <Button
      size="sm"
      icon={Plus}
      disabledReason={!isConnected && "Give Nomad's address first"}
      onClick={() => edit()}
    >
      New placement
    </Button>
  );
  const empty = (
    <EmptyState icon={Boxes} title="Everything runs on this machine">
      Add a placement to send a folder's jobs, or one job, to Nomad.
    </EmptyState>
  );
  return (
    <Section
      title="Placements"
      description="A job follows its own, or else that of the nearest folder."
      actions={add}
    >
      <Loaded query={query}>
        {({ placements }) => (
          <Table
            label="Placements"
            columns={placementColumns}
            rows={placements}
            rowKey={subjectLabel}
            empty={empty}
          />
        )}
      </Loaded>
    </Section>
  );
}

function PlacementMenu({ placement }: { placement: Placement }): ReactNode {
  const remove = useAction("DELETE /api/placements");
  const name = subjectLabel(placement);
  async function askToDelete(): Promise<void> {
    const description = "It then follows the folder above it, or runs on this machine.";
    if (await confirm({ title: `Delete the placement of ${name}?`, description, action: "Delete" }))
      remove.mutate({ folder: placement.folder, job: placement.job });
  }
  return (
    <Menu
      label={`More for ${name}`}
      items={[
        { label: "Edit", icon: Pencil, onSelect: () => edit(placement) },
        { label: "Delete", icon: Trash2, danger: true, onSelect: askToDelete },
      ]}
    />
  );
}
