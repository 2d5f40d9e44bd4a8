import { useLocation } from "wouter";
import { useWords } from "../i18n";
import { Button } from "../ui/Button";
import { DraftEditor } from "./DraftEditor";
import { chosenSample } from "./Samples";

/** What was typed here into a draft that another window had deleted. */
export function Unsaved({ draftId }: { draftId: string }) {
  const words = useWords().intent;
  const [, navigate] = useLocation();
  const text = DraftEditor.unsavedText(draftId);
  if (!text) return null;
  function carryOver() {
    DraftEditor.discard(draftId);
    navigate("/");
    chosenSample.set(text);
  }
  return (
    <section className="card mx-auto mb-12 w-[min(48rem,100%-2rem)] space-y-3 p-4">
      <h2 className="eyebrow">{words.sides.mine}</h2>
      <p className="whitespace-pre-wrap">{text}</p>
      <Button onClick={carryOver}>{words.carryOver}</Button>
    </section>
  );
}
