import { Link } from "wouter";
import type { Channel } from "../api/types";
import { Moment } from "../components/Moment";
import { StateLabel } from "../components/StateLabel";
import { Table } from "../components/Table";
import { channelPath } from "../paths";
import { useTexts } from "../texts";
import { useChannelTexts } from "./texts";

export function ChannelTable({ channels }: { channels: Channel[] }) {
  const { views, locale } = useTexts();
  const { columns, types, states, never } = useChannelTexts();
  return (
    <Table
      label={views.channels}
      rows={channels}
      keyOf={({ name }) => name}
      columns={[
        { title: columns.name, cell: ({ name }) => <Link to={channelPath(name)}>{name}</Link> },
        { title: columns.type, cell: ({ type }) => types[type]?.title ?? type },
        {
          title: columns.lastEvent,
          cell: ({ status }) => (status.last_event_at ? <Moment at={status.last_event_at} /> : never),
          isMinor: true,
        },
        {
          title: columns.calls,
          cell: ({ status }) => status.calls_this_month.toLocaleString(locale),
          isMinor: true,
        },
        {
          title: columns.state,
          cell: ({ status: { state } }) => <StateLabel state={state}>{states[state]}</StateLabel>,
        },
      ]}
    />
  );
}
