import { type ReactNode, useId } from "react";
import { FieldRow } from "../forms/FieldRow";

interface Props {
  label: string;
  help?: string;
  /** Takes the attributes that tie the control to its label and help. */
  children(naming: { id: string; "aria-describedby": string }): ReactNode;
}

export function SettingRow({ children, ...words }: Props) {
  const id = useId();
  return (
    <FieldRow id={id} {...words}>
      {children({ id, "aria-describedby": `${id}-help` })}
    </FieldRow>
  );
}
