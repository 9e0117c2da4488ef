import { Redirect, Route, Switch } from "wouter";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { ANALYTICS } from "../paths";
import { useTexts } from "../texts";
import { Archive } from "./Archive";
import { Budgets } from "./Budgets";
import { Overview } from "./Overview";
import { ARCHIVE, BUDGETS, SEARCH, timelinePath } from "./paths";
import { Search } from "./Search";
import { Timelines } from "./Timelines";
import { Trace } from "./Trace";
import { useAnalyticsTexts } from "./texts";

export function AnalyticsView() {
  const { views } = useTexts();
  const { tabs: titles } = useAnalyticsTexts();
  const tabs = [
    { path: ANALYTICS, title: titles.overview },
    { path: SEARCH, title: titles.search },
    { path: timelinePath(), title: titles.timeline },
    { path: BUDGETS, title: titles.budgets },
    { path: ARCHIVE, title: titles.archive },
  ];
  return (
    <Page title={views.analytics} tabs={<Tabs label={views.analytics} tabs={tabs} />}>
      <Switch>
        <Route path={ANALYTICS} component={Overview} />
        <Route path={SEARCH} component={Search} />
        <Route path="/analytics/search/:id">{({ id }) => <Trace messageId={Number(id)} />}</Route>
        <Route path="/analytics/timeline/:roomId?">{({ roomId }) => <Timelines roomId={roomId} />}</Route>
        <Route path={BUDGETS} component={Budgets} />
        <Route path={ARCHIVE} component={Archive} />
        <Redirect to={ANALYTICS} replace />
      </Switch>
    </Page>
  );
}
