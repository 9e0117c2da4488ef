import useSWRInfinite from "swr/infinite";
import { Link } from "wouter";
import { create } from "zustand";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Moment } from "../components/Moment";
import { Failure, Note } from "../components/Note";
import { Inline } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { Tag } from "../components/Tag";
import { useSettled } from "../components/useSettled";
import { Excerpt } from "./Excerpt";
import { tracePath } from "./paths";
import { Refusals } from "./Refusals";
import styles from "./Search.module.css";
import { daysOf, type Period, PeriodSelect, RoomSelect, useRoomNames } from "./Select";
import { useAnalyticsTexts } from "./texts";

type Found = Schemas["Found"];

const PAGE_SIZE = 50;

/** It is still there after a look at a trace. */
const useWanted = create(() => ({ typed: "", room: "", period: "all" as Period }));
const want = useWanted.setState;

export function Search() {
  const { search, allRooms } = useAnalyticsTexts();
  const { typed, room, period } = useWanted();
  const words = useSettled(typed);
  const results = useSWRInfinite(
    (_, newer: Found[] | null) => ({
      search: {
        q: words,
        task_id: room || undefined,
        days: daysOf(period),
        limit: PAGE_SIZE,
        before: newer?.[0]?.id,
      },
    }),
    ({ search: query }) => answerOf(api.GET("/api/search", { params: { query } })),
    { keepPreviousData: true },
  );

  return (
    <>
      <Inline>
        <input
          type="search"
          className={styles.words}
          aria-label={search.label}
          placeholder={search.placeholder}
          value={typed}
          onChange={({ target }) => want({ typed: target.value })}
        />
        <RoomSelect none={allRooms} value={room} onChange={(room) => want({ room })} />
        <PeriodSelect value={period} onChange={(period) => want({ period })} />
        <Refusals />
      </Inline>
      {results.data && <Failure error={results.error} />}
      <Loaded from={results}>
        {(pages) =>
          pages[0]?.length ? (
            <div className={styles.results} aria-busy={results.isLoading}>
              <ol aria-label={search.results}>
                {pages.flatMap((page) =>
                  page.toReversed().map((found) => <Result key={found.id} found={found} words={words} />),
                )}
              </ol>
              {pages.at(-1)?.length === PAGE_SIZE && (
                <Button look="outlined" onClick={() => results.setSize(pages.length + 1)}>
                  {search.older}
                </Button>
              )}
            </div>
          ) : (
            <Placeholder title={search.none}>
              <Note>{search.noneHint}</Note>
            </Placeholder>
          )
        }
      </Loaded>
    </>
  );
}

function Result({ found, words }: { found: Found; words: string }) {
  const { search } = useAnalyticsTexts();
  const room = useRoomNames()[found.task_id] ?? found.room_name;
  return (
    <li>
      <Link to={tracePath(found.id)}>
        <header>
          <bdi>{found.sender}</bdi>
          <span>{room}</span>
          {found.ignored && <Tag>{search.wokeNobody}</Tag>}
          <Moment at={found.created_at} />
        </header>
        <Excerpt text={found.content || found.files.map(({ name }) => name).join(", ")} words={words} />
      </Link>
    </li>
  );
}
