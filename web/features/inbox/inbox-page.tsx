import { CheckCheck, Inbox as InboxIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect, useParams } from "wouter";
import type { InboxItem, SectionName } from "#features/inbox/items.ts";
import type { Inbox } from "#features/inbox/operations.ts";
import { useApi, useApiList } from "#web/api/hooks.ts";
import { Button, LinkButton } from "#web/ui/button.tsx";
import { Card, Kbd, Text } from "#web/ui/layout.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { LinkTabs } from "#web/ui/tabs.tsx";
import { type Dismiss, useDismissals } from "./dismissals.ts";
import styles from "./inbox.module.css";
import { ItemRow } from "./item-row.tsx";
import { live } from "./live.ts";
import { isDismissible, sectionNames, sections } from "./sections.ts";

const tabs = [
  { label: "All", href: "/inbox" },
  ...sectionNames.map((name) => ({ label: sections[name].label, href: `/inbox/${name}` })),
];

const moving = { "J K": "move", Enter: "open" };
const dismissing = { E: "dismiss", Z: "undo" };

export function InboxPage(): ReactNode {
  const { section } = useParams<{ section?: SectionName }>();
  const dismiss = useDismissals();
  if (section && !sectionNames.includes(section)) return <Redirect to="/inbox" replace />;
  const keys = { ...moving, ...((!section || isDismissible(section)) && dismissing) };
  return (
    <Page title="Inbox" toolbar={<LinkTabs label="Sections" tabs={tabs} />}>
      {section ? <Whole section={section} dismiss={dismiss} /> : <Overview dismiss={dismiss} />}
      <Text wideOnly className={styles.keys}>
        {Object.entries(keys).map(([key, action]) => (
          <span key={key}>
            <Kbd>{key}</Kbd> {action}
          </span>
        ))}
      </Text>
    </Page>
  );
}

function Overview({ dismiss }: { dismiss: Dismiss }): ReactNode {
  function show(inbox: Inbox): ReactNode {
    const filled = sectionNames.filter((name) => inbox[name].items.length > 0);
    if (filled.length === 0) {
      return (
        <EmptyState icon={InboxIcon} title="Nothing needs you">
          Runs to approve, threads that wait for you, mentions, your failed runs and your tasks show here as
          they come.
        </EmptyState>
      );
    }
    return filled.map((name) => (
      <Items key={name} section={name} items={inbox[name].items} dismiss={dismiss}>
        {inbox[name].cursor && (
          <LinkButton variant="ghost" href={`/inbox/${name}`}>
            Show all
          </LinkButton>
        )}
      </Items>
    ));
  }
  return <Loaded query={useApi("GET /api/inbox", {}, { live })}>{show}</Loaded>;
}

interface SectionProps {
  section: SectionName;
  dismiss: Dismiss;
}

function Whole({ section, dismiss }: SectionProps): ReactNode {
  const list = useApiList("GET /api/inbox/:section", { section }, "items", { live });
  const { icon, nothing, comes } = sections[section];
  return (
    <Loaded query={list}>
      {(items) =>
        items.length === 0 ? (
          <EmptyState icon={icon} title={nothing}>
            {comes}
          </EmptyState>
        ) : (
          <Items section={section} items={items} dismiss={dismiss}>
            {list.loadMore && (
              <Button variant="ghost" onClick={list.loadMore}>
                Show more
              </Button>
            )}
          </Items>
        )
      }
    </Loaded>
  );
}

function Items({
  section,
  items,
  dismiss,
  children,
}: SectionProps & { items: InboxItem[]; children: ReactNode }): ReactNode {
  const dismissHere = isDismissible(section) ? (ids?: string[]): void => dismiss(section, ids) : undefined;
  return (
    <Section
      title={sections[section].label}
      actions={
        dismissHere && (
          <Button size="sm" variant="ghost" icon={CheckCheck} onClick={() => dismissHere()}>
            Dismiss all
          </Button>
        )
      }
    >
      <Card>
        {items.map((item) => (
          <ItemRow
            key={item.id}
            section={section}
            item={item}
            onDismiss={dismissHere && ((): void => dismissHere([item.id]))}
          />
        ))}
      </Card>
      {children}
    </Section>
  );
}
