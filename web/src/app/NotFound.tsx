import { Link } from "wouter";
import { useWords } from "../i18n";
import { buttonClass } from "../ui/Button";
import { Centered } from "../ui/Notice";

export function NotFound() {
  const { common } = useWords();
  return (
    <Centered>
      <h1>{common.noSuchPage}</h1>
      <Link href="/" className={buttonClass("primary")}>
        {common.goHome}
      </Link>
    </Centered>
  );
}
