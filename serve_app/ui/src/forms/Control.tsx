import type { FormField } from "../api/types";
import { Button } from "../components/Button";
import { Switch } from "../components/Switch";
import { useFormTexts } from "./texts";
import { MASK, type Shown } from "./values";

interface Props {
  field: FormField;
  shown: Shown;
  id: string;
  "aria-describedby": string;
  onChange: (shown: Shown) => void;
}

/** The input that suits a setting. */
export function Control({ field, shown, onChange, ...naming }: Props) {
  const texts = useFormTexts();
  if (typeof shown === "boolean") return <Switch checked={shown} onChange={onChange} {...naming} />;
  const typed = {
    ...naming,
    value: shown,
    required: field.required,
    placeholder: field.example && texts.example(field.example),
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  switch (field.kind) {
    case "choice":
      return (
        <select {...typed}>
          {field.choices.map((choice) => (
            <option key={choice} value={choice}>
              {texts.choices[choice] ?? choice}
            </option>
          ))}
        </select>
      );
    case "long_text":
      return <textarea rows={3} {...typed} />;
    case "integer":
    case "number":
      return <input type="number" step={field.kind === "integer" ? 1 : "any"} {...typed} />;
    case "secret": {
      const isSaved = shown === MASK;
      return (
        <>
          <input
            type={shown.startsWith("${") ? "text" : "password"}
            autoComplete="new-password"
            {...typed}
            {...(isSaved && { value: "", required: false, placeholder: texts.secretIsSaved })}
          />
          {isSaved && !field.required && <Button onClick={() => onChange("")}>{texts.removeSecret}</Button>}
        </>
      );
    }
    default:
      return <input autoComplete="off" autoCapitalize="off" spellCheck={false} {...typed} />;
  }
}
