import { useLayoutEffect } from "react";
import { Redirect, Route, Router, Switch } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { useLogin } from "./api/client";
import { ChatView } from "./chat/ChatView";
import { LoginView } from "./login/LoginView";
import { HOME, ROOM } from "./paths";
import { Shell } from "./shell/Shell";
import { usePreferences } from "./store/preferences";

export function App() {
  const login = useLogin((login) => login.state);
  const { theme, language } = usePreferences();

  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  }, [theme, language]);

  if (login !== "in") return <LoginView />;
  return (
    <Router hook={useHashLocation}>
      <Shell>
        <Switch>
          <Route path={ROOM}>{({ roomId }) => <ChatView key={roomId} roomId={roomId} />}</Route>
          <Redirect to={HOME} replace />
        </Switch>
      </Shell>
    </Router>
  );
}
