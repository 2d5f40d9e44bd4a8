import { Link } from "wouter";
import { useModels } from "../api/queries";
import { useWords } from "../i18n";
import { Notice } from "../ui/Notice";

/** Of the model named, or else of the default. */
export function SmallModelNotice({ model }: { model?: string | null }) {
  const words = useWords().intent;
  const models = useModels().data ?? [];
  if (!(models.find((each) => each.name === model) ?? models[0])?.small) return null;
  return (
    <Notice tone="warn">
      {words.smallModel}{" "}
      <Link href="/settings/models" className="underline">
        {words.setModel}
      </Link>
    </Notice>
  );
}
