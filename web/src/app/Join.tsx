import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, hasCode, ok } from "../api/client";
import { SHOWN_INLINE } from "../api/queryClient";
import { usePeopleWords } from "../i18n/people";
import { NewPassword } from "../settings/NewPassword";
import { CardForm } from "../ui/CardForm";
import { TextField } from "../ui/fields";
import { Awaited, Centered } from "../ui/Notice";
import { useSecret } from "./secret";
import { forgetTab } from "./tabOwner";

export default function Join() {
  const words = usePeopleWords();
  const invite = useSecret();
  const [password, setPassword] = useState("");
  const invited = useQuery({
    queryKey: ["invite", invite],
    queryFn: () => ok(api.POST("/api/session/invite", { body: { invite } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const joining = useMutation({
    mutationFn: () => ok(api.POST("/api/session/join", { body: { invite, password } })),
    onSuccess: forgetTab,
    meta: SHOWN_INLINE,
  });
  if (hasCode(invited.error, "not_found", "invalid_input")) {
    return (
      <Centered>
        <h1>{words.deadInvite}</h1>
      </Centered>
    );
  }
  if (!invited.data) return <Awaited query={invited} />;
  return (
    <div className="mx-auto mt-[14vh] w-full max-w-md px-4">
      <CardForm action={words.join} submission={joining}>
        <h1 className="font-semibold text-xl">{words.welcome}</h1>
        <TextField label={words.name} autoComplete="username" readOnly value={invited.data.name} onChange={() => {}} />
        <NewPassword autoFocus value={password} onChange={setPassword} />
      </CardForm>
    </div>
  );
}
