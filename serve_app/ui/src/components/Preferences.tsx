import { Languages, Moon, Sun } from "lucide-react";
import { usePreferences } from "../store/preferences";
import { useTexts } from "../texts";
import { Button, IconButton } from "./Button";

export function Preferences() {
  const { theme, language } = usePreferences();
  const texts = useTexts();
  return (
    <>
      <IconButton
        icon={theme === "dark" ? Sun : Moon}
        label={texts.switchTheme[theme]}
        onClick={() => usePreferences.setState({ theme: theme === "dark" ? "light" : "dark" })}
      />
      <Button onClick={() => usePreferences.setState({ language: language === "en" ? "zh" : "en" })}>
        <Languages />
        {texts.otherLanguage}
      </Button>
    </>
  );
}
