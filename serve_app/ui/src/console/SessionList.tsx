import { MessageSquare } from "lucide-react";
import { Loaded } from "../components/Loaded";
import { Note } from "../components/Note";
import { consolePath } from "../paths";
import { LinkRow, Remark } from "../shell/Section";
import type { useSessions } from "./calls";
import { useConsoleTexts } from "./texts";

export function SessionList({ name, sessions }: { name: string; sessions: ReturnType<typeof useSessions> }) {
  const texts = useConsoleTexts();
  return (
    <Loaded from={sessions}>
      {(all) => (
        <div>
          {all.length === 0 && (
            <Remark>
              <Note>{texts.noSessions}</Note>
            </Remark>
          )}
          {all.toReversed().map(({ id, title }) => (
            <LinkRow
              key={id}
              to={consolePath(name, id)}
              icon={<MessageSquare />}
              name={title || texts.untitled}
            />
          ))}
        </div>
      )}
    </Loaded>
  );
}
