import { useState } from "react";
import useSWR from "swr";
import { answerOf, api } from "../api/client";
import { Button } from "../components/Button";
import { Dialog, DialogBody } from "../components/Dialog";
import { Loaded } from "../components/Loaded";
import { Moment } from "../components/Moment";
import { Note } from "../components/Note";
import { Table } from "../components/Table";
import { useAnalyticsTexts } from "./texts";

/** Opens the list of chats' messages that no search can find, because their text was not kept. */
export function Refusals() {
  const { refusals: texts } = useAnalyticsTexts();
  const [isOpen, setIsOpen] = useState(false);
  const refusals = useSWR(isOpen && "refusals", () => answerOf(api.GET("/api/refusals")));
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setIsOpen(true)}>
        {texts.title}
      </Button>
      {isOpen && (
        <Dialog title={texts.title} onClose={() => setIsOpen(false)}>
          <DialogBody>
            <Note>{refusals.data?.length === 0 ? texts.none : texts.hint}</Note>
            <Loaded from={refusals}>
              {(rows) =>
                rows.length > 0 && (
                  <Table
                    label={texts.title}
                    rows={rows.toReversed()}
                    keyOf={({ channel, id, received_at }) => `${channel}/${id}/${received_at}`}
                    columns={[
                      { title: texts.when, cell: ({ received_at }) => <Moment at={received_at} /> },
                      { title: texts.why, cell: ({ reason }) => texts.reasons[reason] ?? reason },
                      { title: texts.chat, cell: ({ chat_id }) => <code>{chat_id}</code>, isMinor: true },
                      { title: texts.sender, cell: ({ sender_id }) => <code>{sender_id}</code> },
                    ]}
                  />
                )
              }
            </Loaded>
          </DialogBody>
        </Dialog>
      )}
    </>
  );
}
