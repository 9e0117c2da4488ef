/** Goes to any room, agent or view by a part of its name. */

import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { useIsAdmin } from "../api/client";
import { Avatar } from "../components/Avatar";
import { IconButton } from "../components/Button";
import { Dialog, DialogBody } from "../components/Dialog";
import { isComposing } from "../components/keys";
import { Note } from "../components/Note";
import { agentPath, roomPath } from "../paths";
import { useGateway } from "../store/state";
import { useAgents } from "../store/status";
import { roomName, useTexts } from "../texts";
import { closeDrawer } from "./drawer";
import styles from "./Jump.module.css";
import { VIEWS } from "./Navigation";
import { ROOM_ICONS } from "./RoomList";
import { Row } from "./Section";

const MOST_SHOWN = 12;

export function JumpButton({ onClick }: { onClick: () => void }) {
  const texts = useTexts();
  useEffect(() => {
    function onKeyDown(event: globalThis.KeyboardEvent) {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      onClick();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [onClick]);
  return <IconButton icon={Search} label={texts.jump.open} onClick={onClick} />;
}

export function JumpDialog({ onClose }: { onClose: () => void }) {
  const texts = useTexts();
  const [, navigate] = useLocation();
  const [{ typed, index }, setChoice] = useState({ typed: "", index: 0 });
  const found = usePlaces()
    .filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()))
    .slice(0, MOST_SHOWN);
  const chosen = found[index];

  function go(path: string) {
    onClose();
    closeDrawer();
    navigate(path);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (isComposing(event) || !chosen) return;
    if (step) setChoice({ typed, index: (index + step + found.length) % found.length });
    else if (event.key === "Enter") go(chosen.path);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={texts.jump.title} small onClose={onClose}>
      <DialogBody>
        <input
          data-first
          role="combobox"
          aria-expanded
          aria-controls="places"
          aria-activedescendant={chosen && `place-${index}`}
          aria-label={texts.jump.title}
          placeholder={texts.jump.placeholder}
          value={typed}
          onChange={({ target }) => setChoice({ typed: target.value, index: 0 })}
          onKeyDown={onKeyDown}
        />
        <div id="places" role="listbox" aria-label={texts.jump.title} className={styles.places}>
          {found.map((place, at) => (
            <button
              key={place.path}
              id={`place-${at}`}
              type="button"
              role="option"
              aria-selected={at === index}
              tabIndex={-1}
              onClick={() => go(place.path)}
            >
              <Row icon={place.icon} name={place.name} />
            </button>
          ))}
        </div>
        {!chosen && <Note>{texts.jump.none}</Note>}
      </DialogBody>
    </Dialog>
  );
}

function usePlaces() {
  const texts = useTexts();
  const rooms = useGateway(({ rooms }) => rooms) ?? [];
  const agents = useAgents();
  const inRooms = rooms
    .toReversed()
    .map((room) => ({ path: roomPath(room.id), name: roomName(room, texts), icon: ROOM_ICONS[room.kind] }));
  if (!useIsAdmin()) return inRooms;
  return [
    ...inRooms,
    ...VIEWS.map(({ view, path, icon }) => ({ path, name: texts.views[view], icon })),
    ...agents.map(({ name }) => ({
      path: agentPath(name),
      name,
      icon: <Avatar name={name} isAgent small />,
    })),
  ];
}
