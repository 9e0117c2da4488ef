import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import type { Status } from "../api/types";
import { useLiveStatus } from "../store/status";
import { LinkButton } from "./Button";
import { ConfirmButton } from "./ConfirmButton";
import { Loaded } from "./Loaded";
import { Page } from "./Page";
import { Placeholder } from "./Placeholder";

interface Props<Item> {
  name: string;
  itemsIn: (status: Status) => Item[];
  list: { path: string; title: string };
  texts: { delete: string; deleteWarning: (name: string) => string; missing: string; toList: string };
  onDelete: (name: string) => Promise<unknown>;
  children: (item: Item) => ReactNode;
}

/** One agent or channel, which may be deleted, or be gone already. */
export function ItemPage<Item extends { name: string }>({
  name,
  itemsIn,
  list,
  texts,
  onDelete,
  children,
}: Props<Item>) {
  const [, navigate] = useLocation();
  const status = useLiveStatus();
  const item = status.data && itemsIn(status.data).find((each) => each.name === name);
  const remove = () => onDelete(name).then(() => navigate(list.path, { replace: true }));
  const missing = (
    <Placeholder title={texts.missing}>
      <LinkButton to={list.path}>{texts.toList}</LinkButton>
    </Placeholder>
  );
  return (
    <Page
      title={name}
      parent={list}
      actions={
        item && (
          <ConfirmButton
            icon={Trash2}
            label={texts.delete}
            warning={texts.deleteWarning(name)}
            onConfirm={remove}
          />
        )
      }
      narrow
    >
      <Loaded from={status}>{() => (item ? children(item) : missing)}</Loaded>
    </Page>
  );
}
