import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useEffect, useState } from "react";
import { api, hasCode, ok } from "../api/client";
import { SHOWN_INLINE } from "../api/queryClient";
import { useSecret } from "../app/secret";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { day } from "../lib/format";
import { useKeptText } from "../lib/store";
import { buttonClass } from "../ui/Button";
import { CardForm } from "../ui/CardForm";
import { LongField, TextField } from "../ui/fields";
import { Awaited, Centered, Notice } from "../ui/Notice";
import type { Calculator } from "../worksheet/useTrial";
import { SharedView } from "./SharedView";

const SHARED = "/api/shared/{token}";
const MOST_CHARACTERS = 2000;
const SLIDER_MS = 400; // A link may recalculate only so often.

const ofLink = (token: string) => ({ params: { path: { token } } });

/** For a guest, who has the link and no account. */
export default function SharedPage() {
  const token = useSecret();
  return <Shared key={token} token={token || "-"} />;
}

function Shared({ token }: { token: string }) {
  const words = useReportWords();
  const { locale, product } = useWords();
  const opened = useQuery({
    queryKey: ["shared", token],
    async queryFn() {
      const [link, page, worksheet] = await Promise.all([
        ok(api.GET(SHARED, ofLink(token))),
        ok(api.GET(`${SHARED}/report`, { ...ofLink(token), parseAs: "text" })),
        ok(api.GET(`${SHARED}/worksheet`, ofLink(token))),
      ]);
      return { link, page, worksheet };
    },
    staleTime: Number.POSITIVE_INFINITY,
  });
  const title = opened.data?.link.title;
  useEffect(() => {
    document.title = title ?? product;
  }, [title, product]);
  if (hasCode(opened.error, "not_found")) {
    return (
      <Centered>
        <h1>{words.deadLink}</h1>
      </Centered>
    );
  }
  if (!opened.data) return <Awaited query={opened} />;
  const { link, page, worksheet } = opened.data;
  const calculator: Calculator = {
    name: `shared.${token.slice(0, 6)}`,
    analyse: async () => worksheet,
    async recalculate(body, signal) {
      const asked = ok(api.POST(`${SHARED}/worksheet/recalculate`, { ...ofLink(token), body, signal }));
      return (await Promise.all([asked, new Promise((resolve) => setTimeout(resolve, SLIDER_MS))]))[0];
    },
  };
  return (
    <div className="mx-auto w-full max-w-352 px-4 sm:px-6 lg:pt-4">
      <h1 className="sr-only">{link.title}</h1>
      <SharedView page={{ ...opened, data: page }} view={link.view} worksheet={worksheet} calculator={calculator}>
        <div className="flex flex-wrap items-center justify-between gap-2 text-muted text-sm">
          {words.worksUntil(day(link.expiresAt, locale))}
          <a href={`/api/shared/${encodeURIComponent(token)}/report?format=docx`} download className={buttonClass()}>
            <Download size={16} />
            Word
          </a>
        </div>
        {link.comments && <CommentForm token={token} />}
      </SharedView>
    </div>
  );
}

function CommentForm({ token }: { token: string }) {
  const words = useReportWords();
  const { common, locale } = useWords();
  const [name, setName] = useState("");
  const { text: content, setText: setContent } = useKeptText(`comment.${token.slice(0, 6)}`);
  const sending = useMutation({
    mutationFn: () => ok(api.POST(`${SHARED}/comments`, { ...ofLink(token), body: { name, content } })),
    onSuccess: () => setContent(""),
    meta: SHOWN_INLINE,
  });
  const isTooLong = [...content].length > MOST_CHARACTERS;
  return (
    <CardForm
      action={words.sendComment}
      submission={sending}
      incomplete={isTooLong}
      fault={hasCode(sending.error, "not_found") && <Notice tone="bad">{words.deadLink}</Notice>}
    >
      <TextField label={words.yourName} autoComplete="name" required maxLength={80} value={name} onChange={setName} />
      <LongField
        label={words.yourComment}
        hint={words.commentHint}
        rows={3}
        required
        value={content}
        onChange={setContent}
      />
      {isTooLong && <Notice tone="bad">{common.tooLong(MOST_CHARACTERS.toLocaleString(locale))}</Notice>}
      {sending.isSuccess && !content && <Notice tone="good">{words.commentSent}</Notice>}
    </CardForm>
  );
}
