import { usePeopleWords } from "../i18n/people";
import { TextField } from "../ui/fields";

interface Props {
  label?: string;
  autoFocus?: boolean;
  value: string;
  onChange: (password: string) => void;
}

export function NewPassword({ label, ...rest }: Props) {
  const words = usePeopleWords();
  return (
    <TextField
      label={label ?? words.password}
      hint={words.passwordHint}
      type="password"
      autoComplete="new-password"
      minLength={8}
      required
      {...rest}
    />
  );
}
