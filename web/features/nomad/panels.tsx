import type { ReactNode } from "react";
import { useApi } from "#web/api/hooks.ts";
import type { FolderSlot, RunSlot } from "#web/app/feature.ts";
import { Code } from "#web/ui/code.tsx";
import { Card, Facts, Spacer, Text } from "#web/ui/layout.tsx";
import { Row } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { describePlacement, describeResources } from "./describe.ts";

export function FolderPlacements({ folder, dir }: FolderSlot): ReactNode {
  const { data } = useApi("GET /api/folder-placements", { folder, dir }, { live: ["placements"] });
  if (!data?.placements.some(({ driver }) => driver !== "local")) return null;
  return (
    <Section title="On Nomad" description="These run in a fresh checkout of the current commit.">
      <Card>
        {data.placements.map((placement) => (
          <Row key={placement.job ?? ""}>
            <Text strong>{placement.job ?? "All jobs"}</Text>
            <Spacer />
            <Text muted small truncate>
              {describePlacement(placement)}
            </Text>
          </Row>
        ))}
      </Card>
    </Section>
  );
}

export function RunPlacement({ run: { id } }: RunSlot): ReactNode {
  const placement = useApi("GET /api/runs/:id/placement", { id }, { live: [`runs/${id}`] }).data?.placement;
  if (!placement) return null;
  const { node, allocationId, commit, driver, image, nodePool, constraints } = placement;
  return (
    <Section title="Nomad">
      <Facts
        facts={{
          Node: node,
          Allocation: allocationId && <Code>{allocationId.slice(0, 8)}</Code>,
          Commit: commit && <Code>{commit.slice(0, 12)}</Code>,
          Driver: driver,
          Image: image,
          Resources: describeResources(placement),
          Pool: nodePool,
          Constraints: constraints.join(", "),
        }}
      />
    </Section>
  );
}
