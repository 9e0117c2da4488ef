import { useState } from "react";
import { useTexts } from "../texts";
import { Button } from "./Button";
import styles from "./ConnectionTest.module.css";
import { Failure, Note } from "./Note";
import { useAction } from "./useAction";

/** A button in a row of them. Its findings take a line below. */
export function ConnectionTest({
  passed,
  findProblems,
}: {
  passed: string;
  findProblems: () => Promise<string[]>;
}) {
  const { connection } = useTexts();
  const [problems, setProblems] = useState<string[]>();
  const test = useAction(async () => {
    setProblems(undefined);
    setProblems(await findProblems());
  });
  return (
    <>
      <Button look="outlined" aria-busy={test.busy} onClick={test.run}>
        {connection.test}
      </Button>
      <div aria-live="polite" className={styles.findings}>
        {test.busy && <Note>{connection.testing}</Note>}
        {problems?.length === 0 && <Note tone="good">{passed}</Note>}
        {problems?.map((problem) => (
          <Note key={problem} tone="bad">
            {problem}
          </Note>
        ))}
        <Failure error={test.error} />
      </div>
    </>
  );
}
