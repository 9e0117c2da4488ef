import { useTexts } from "../../texts";
import styles from "./Suggestions.module.css";
import type { Suggestion } from "./suggest";

export const SUGGESTIONS_ID = "suggestions";

export const idOf = ({ word }: Suggestion) => `suggestion-${encodeURIComponent(word)}`;

const reveal = (option: HTMLElement | null) => void option?.scrollIntoView({ block: "nearest" });

interface Props {
  suggestions: Suggestion[];
  chosen: Suggestion;
  onAccept: (suggestion: Suggestion) => void;
}

export function Suggestions({ suggestions, chosen, onAccept }: Props) {
  const texts = useTexts();
  return (
    <div
      id={SUGGESTIONS_ID}
      role="listbox"
      aria-label={texts.composer.suggestions}
      className={styles.list}
      onMouseDown={(event) => event.preventDefault()} // The field keeps the focus.
    >
      {suggestions.map((suggestion) => (
        <button
          key={suggestion.word}
          id={idOf(suggestion)}
          ref={suggestion === chosen ? reveal : undefined}
          type="button"
          role="option"
          aria-selected={suggestion === chosen}
          tabIndex={-1}
          className={styles.option}
          onClick={() => onAccept(suggestion)}
        >
          <span>
            {suggestion.word}
            <small>{suggestion.parameters}</small>
          </span>
          <small>{suggestion.help?.replaceAll("`", "")}</small>
        </button>
      ))}
    </div>
  );
}
