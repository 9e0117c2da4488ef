import { Note } from "../components/Note";
import { Page, Panel } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { settingsPath } from "../paths";
import { useTexts } from "../texts";
import { VoiceSettings } from "../voice/VoiceSettings";
import { Access } from "./Access";
import { AuditTrail } from "./AuditTrail";
import { ConfigForm } from "./ConfigForm";
import { useSections } from "./calls";
import { useSettingsTexts } from "./texts";

/** These sections are parts of the first two tabs. Every other one is a tab. */
const PLACED = ["", "api", "admin"];
const OWN_VIEWS = new Map([
  ["access", Access],
  ["voice", VoiceSettings],
  ["audit", AuditTrail],
]);

export function SettingsView({ section = "" }: { section?: string }) {
  const { views } = useTexts();
  const texts = useSettingsTexts();
  const { data: sections = [] } = useSections();
  const others = sections.map((each) => each.section).filter((name) => !PLACED.includes(name));
  const tabs = ["", "access", ...others, "audit"].map((name) => ({
    path: settingsPath(name),
    title: texts.titles[name] ?? name,
  }));
  const OwnView = OWN_VIEWS.get(section);
  const shown = others.includes(section) ? [section] : ["", "api"];
  return (
    <Page
      title={views.settings}
      tabs={<Tabs label={views.settings} tabs={tabs} />}
      narrow={section !== "audit"}
    >
      {OwnView ? <OwnView /> : shown.map((name) => <SectionPanel key={name} section={name} />)}
    </Page>
  );
}

function SectionPanel({ section }: { section: string }) {
  const { titles, hints } = useSettingsTexts();
  return (
    <Panel title={titles[section] ?? section}>
      {hints[section] && <Note>{hints[section]}</Note>}
      <ConfigForm section={section} />
    </Panel>
  );
}
