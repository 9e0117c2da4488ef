import { useState } from "react";
import useSWR from "swr";
import { RoomSelect, useRoomNames } from "../analytics/Select";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { Form } from "../components/Form";
import { Moment } from "../components/Moment";
import { Failure, Note } from "../components/Note";
import { Inline, Panel } from "../components/Page";
import { Snippet } from "../components/Snippet";
import { Table } from "../components/Table";
import { useAction } from "../components/useAction";
import { useSettingsTexts } from "./texts";

export function Tokens() {
  const { tokens: texts, members } = useSettingsTexts();
  const roomNames = useRoomNames();
  const { data: tokens, error, mutate } = useSWR("tokens", () => answerOf(api.GET("/api/tokens")));

  async function revoke(name: string) {
    await answerOf(api.DELETE("/api/tokens/{name}", { params: { path: { name } } }));
    await mutate();
  }

  function reach({ is_admin, rooms }: Schemas["TokenOut"]) {
    return is_admin ? texts.admin : rooms.map((id) => roomNames[id] ?? id).join(", ") || texts.allRooms;
  }

  return (
    <Panel title={texts.title}>
      <Note>{texts.hint}</Note>
      <Failure error={error} />
      {!!tokens?.length && (
        <Table
          label={texts.title}
          rows={tokens}
          keyOf={({ name }) => name}
          columns={[
            { title: texts.name, cell: ({ name }) => name },
            { title: texts.rooms, cell: reach },
            { title: texts.created, cell: ({ created_at }) => <Moment at={created_at} />, isMinor: true },
            {
              title: members.action,
              cell: ({ name }) => (
                <ConfirmButton
                  label={texts.revoke}
                  warning={texts.revokeWarning(name)}
                  onConfirm={() => revoke(name)}
                />
              ),
            },
          ]}
        />
      )}
      <NewToken onCreated={mutate} />
    </Panel>
  );
}

function NewToken({ onCreated }: { onCreated: () => unknown }) {
  const { tokens: texts } = useSettingsTexts();
  const [name, setName] = useState("");
  const [room, setRoom] = useState("");
  const [secret, setSecret] = useState("");
  const creation = useAction(async () => {
    const body = { name, rooms: room ? [room] : [], is_admin: false };
    setSecret((await answerOf(api.POST("/api/tokens", { body }))).token);
    setName("");
    await onCreated();
  });
  return (
    <>
      <Form onSubmit={creation.run}>
        <Inline>
          <input
            required
            aria-label={texts.name}
            placeholder={texts.name}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <RoomSelect none={texts.allRooms} value={room} onChange={setRoom} />
          <Button type="submit" look="outlined" aria-busy={creation.busy}>
            {texts.create}
          </Button>
        </Inline>
      </Form>
      <Failure error={creation.error} />
      {secret && <Snippet>{secret}</Snippet>}
      {secret && <Note tone="waiting">{texts.once}</Note>}
    </>
  );
}
