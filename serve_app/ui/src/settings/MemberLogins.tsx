import useSWR from "swr";
import { useRoomNames } from "../analytics/Select";
import { answerOf, api } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { Moment } from "../components/Moment";
import { Failure, Note } from "../components/Note";
import { Panel } from "../components/Page";
import { Table } from "../components/Table";
import { useSettingsTexts } from "./texts";

export function MemberLogins() {
  const { members } = useSettingsTexts();
  const roomNames = useRoomNames();
  const { data: logins, error, mutate } = useSWR("logins", () => answerOf(api.GET("/api/logins")));

  async function end(login_id: string) {
    await answerOf(api.DELETE("/api/logins/{login_id}", { params: { path: { login_id } } }));
    await mutate();
  }

  return (
    <Panel title={members.title}>
      <Note>{members.hint}</Note>
      <Failure error={error} />
      {!!logins?.length && (
        <Table
          label={members.title}
          rows={logins}
          keyOf={({ id }) => id}
          columns={[
            { title: members.name, cell: ({ name }) => name },
            { title: members.chat, cell: ({ task_id }) => roomNames[task_id] },
            { title: members.until, cell: ({ expires_at }) => <Moment at={expires_at} />, isMinor: true },
            {
              title: members.action,
              cell: ({ id, name }) => (
                <ConfirmButton
                  label={members.end}
                  warning={members.endWarning(name)}
                  onConfirm={() => end(id)}
                />
              ),
            },
          ]}
        />
      )}
    </Panel>
  );
}
