import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { api, hasCode, ok } from "../api/client";
import { queryClient, SHOWN_INLINE } from "../api/queryClient";
import { useWords } from "../i18n";
import { Button } from "../ui/Button";
import { TextField } from "../ui/fields";
import { ErrorNotice, Notice } from "../ui/Notice";

export function SignIn() {
  const words = useWords().signIn;
  const [token, setToken] = useState("");
  const signIn = useMutation({
    mutationFn: () => ok(api.POST("/api/session", { body: { token } })),
    onSuccess: () => queryClient.resetQueries(), // What is cached may be the last user's.
    meta: SHOWN_INLINE,
  });
  function submit(event: FormEvent) {
    event.preventDefault();
    signIn.mutate();
  }
  return (
    <div className="mx-auto mt-[14vh] w-full max-w-md px-4">
      <form onSubmit={submit} className="card space-y-4 p-6">
        <h1 className="font-semibold text-xl">{words.title}</h1>
        <TextField
          label={words.token}
          hint={words.hint}
          type="password"
          autoComplete="current-password"
          required
          autoFocus
          value={token}
          onChange={setToken}
        />
        {hasCode(signIn.error, "sign_in_needed", "invalid_input") ? (
          <Notice tone="bad">{words.wrong}</Notice>
        ) : (
          <ErrorNotice error={signIn.error} />
        )}
        <Button type="submit" look="primary" busy={signIn.isPending} className="w-full">
          {words.title}
        </Button>
      </form>
    </div>
  );
}
