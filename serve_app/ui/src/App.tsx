import { useLayoutEffect } from "react";
import { SWRConfig } from "swr";
import { Router } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { useLogin } from "./api/client";
import { JoinView, LoginView } from "./login/LoginView";
import { Shell } from "./shell/Shell";
import { Views } from "./shell/Views";
import { usePreferences } from "./store/preferences";

/** What was fetched goes with the login. */
const FETCHING = { provider: () => new Map(), dedupingInterval: 0 };

export function App() {
  const login = useLogin((login) => login.state);
  const { theme, language } = usePreferences();
  const [location] = useHashLocation();
  const code = location.match(/^\/join\/(.+)/)?.[1];

  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  }, [theme, language]);

  if (code) return <JoinView code={code} />;
  if (login !== "in") return <LoginView />;
  return (
    <SWRConfig value={FETCHING}>
      <Router hook={useHashLocation}>
        <Shell>
          <Views />
        </Shell>
      </Router>
    </SWRConfig>
  );
}
