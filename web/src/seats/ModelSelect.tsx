import type { ComponentProps } from "react";
import { useModels } from "../api/queries";

type Props = Omit<ComponentProps<"select">, "value" | "onChange"> & {
  value: string | null;
  /** What choosing none is called. */
  unset: string;
  /** A model that `unset` already stands for. */
  except?: string;
  onChange: (model: string | null) => void;
};

export function ModelSelect({ value, unset, except, onChange, ...rest }: Props) {
  const names = useModels().data?.map((model) => model.name) ?? [];
  const offered = new Set([...names.filter((name) => name !== except), ...(value ? [value] : [])]);
  return (
    <select className="field" value={value ?? ""} onChange={(event) => onChange(event.target.value || null)} {...rest}>
      <option value="">{unset}</option>
      {[...offered].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
