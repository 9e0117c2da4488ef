import type { ReactNode } from "react";
import { useGateway } from "../store/state";
import { useTexts } from "../texts";
import { Button } from "./Button";
import { Failure, Note } from "./Note";
import { Placeholder } from "./Placeholder";

interface Props<T> {
  /** What `useSWR` gave. */
  from: { data?: T; error?: Error; mutate: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows what was fetched, and until then that it is on its way or why it is not. */
export function Loaded<T>({ from: { data, error, mutate }, children }: Props<T>) {
  const texts = useTexts();
  if (data !== undefined) return children(data);
  if (!error) return <Loading />;
  return (
    <Placeholder>
      <Failure error={error} />
      <Button look="outlined" onClick={() => mutate()}>
        {texts.retry}
      </Button>
    </Placeholder>
  );
}

export function Loading() {
  const texts = useTexts();
  const isOffline = useGateway(({ connection }) => connection === "offline");
  return (
    <Placeholder>
      <Note>{isOffline ? texts.unreachable : texts.loading}</Note>
    </Placeholder>
  );
}
