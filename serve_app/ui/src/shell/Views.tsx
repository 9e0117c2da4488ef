/** Which view each URL shows. All but the chat load on demand. */

import { lazy, Suspense } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { useIsAdmin } from "../api/client";
import { ChatView } from "../chat/ChatView";
import { Button } from "../components/Button";
import { Fallible } from "../components/Fallible";
import { Loading } from "../components/Loaded";
import { Note } from "../components/Note";
import { Placeholder } from "../components/Placeholder";
import { DASHBOARD, HOME, roomPath, SCHEDULES } from "../paths";
import { useGateway } from "../store/state";
import { useTexts } from "../texts";
import { ViewHeader } from "./ViewHeader";

const Dashboard = lazy(async () => ({ default: (await import("../dashboard/DashboardView")).DashboardView }));
const Agents = lazy(async () => ({ default: (await import("../agents/AgentsView")).AgentsView }));
const Agent = lazy(async () => ({ default: (await import("../agents/AgentView")).AgentView }));
const NewAgent = lazy(async () => ({ default: (await import("../agents/NewAgentView")).NewAgentView }));
const Channels = lazy(async () => ({ default: (await import("../channels/ChannelsView")).ChannelsView }));
const Channel = lazy(async () => ({ default: (await import("../channels/ChannelView")).ChannelView }));
const NewChannel = lazy(async () => ({
  default: (await import("../channels/NewChannelView")).NewChannelView,
}));
const Console = lazy(async () => ({ default: (await import("../console/ConsoleView")).ConsoleView }));
const Analytics = lazy(async () => ({ default: (await import("../analytics/AnalyticsView")).AnalyticsView }));
const Schedules = lazy(async () => ({ default: (await import("../schedules/SchedulesView")).SchedulesView }));
const Settings = lazy(async () => ({ default: (await import("../settings/SettingsView")).SettingsView }));

export function Views() {
  const [location] = useLocation();
  const isAdmin = useIsAdmin();
  const waiting = (
    <>
      <ViewHeader />
      <Loading />
    </>
  );
  return (
    <Fallible key={location.split("/", 3).join()} otherwise={<Broken />}>
      <Suspense fallback={waiting}>
        <Switch>
          <Route path="/rooms/:roomId/*?">{({ roomId }) => <ChatView roomId={roomId} />}</Route>
          {!isAdmin && <Route component={ToOwnRoom} />}
          <Route path={DASHBOARD} component={Dashboard} />
          <Route path="/agents" component={Agents} />
          <Route path="/agents/:name">{({ name }) => <Agent name={name} />}</Route>
          <Route path="/new-agent/:type?/:program?">{(chosen) => <NewAgent {...chosen} />}</Route>
          <Route path="/channels" component={Channels} />
          <Route path="/channels/:name">{({ name }) => <Channel name={name} />}</Route>
          <Route path="/new-channel/:type?">{({ type }) => <NewChannel type={type} />}</Route>
          <Route path="/console/:name?/:sessionId?">{(chosen) => <Console {...chosen} />}</Route>
          <Route path="/analytics/*?" component={Analytics} />
          <Route path={SCHEDULES} component={Schedules} />
          <Route path="/settings/:section?">{({ section }) => <Settings section={section} />}</Route>
          <Redirect to={HOME} replace />
        </Switch>
      </Suspense>
    </Fallible>
  );
}

function ToOwnRoom() {
  const first = useGateway(({ rooms }) => rooms?.find(({ kind }) => kind === "chat") ?? rooms?.[0]);
  return first ? <Redirect to={roomPath(first.id)} replace /> : <Loading />;
}

/** Mostly, the view's code could not be fetched: AGW is down, or has been upgraded. */
function Broken() {
  const { broken } = useTexts();
  return (
    <>
      <ViewHeader />
      <Placeholder title={broken.title}>
        <Note>{broken.hint}</Note>
        <Button look="outlined" onClick={() => location.reload()}>
          {broken.reload}
        </Button>
      </Placeholder>
    </>
  );
}
