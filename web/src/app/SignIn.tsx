import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, hasCode, ok } from "../api/client";
import { queryClient, SHOWN_INLINE } from "../api/queryClient";
import { useWords } from "../i18n";
import { Button } from "../ui/Button";
import { CardForm } from "../ui/CardForm";
import { TextField } from "../ui/fields";
import { Notice } from "../ui/Notice";

export function SignIn() {
  const words = useWords().signIn;
  const [byToken, setByToken] = useState(false);
  const [name, setName] = useState("");
  const [secret, setSecret] = useState("");
  const signIn = useMutation({
    mutationFn: () => ok(api.POST("/api/session", { body: byToken ? { token: secret } : { name, password: secret } })),
    onSuccess: () => queryClient.resetQueries(), // What is cached may be the last user's.
    meta: SHOWN_INLINE,
  });
  function changeWay() {
    setByToken(!byToken);
    setSecret("");
    signIn.reset();
  }
  const isWrong = hasCode(signIn.error, "sign_in_needed", "invalid_input");
  return (
    <div className="mx-auto mt-[14vh] w-full max-w-md space-y-2 px-4">
      <CardForm
        action={words.title}
        submission={signIn}
        fault={isWrong && <Notice tone="bad">{byToken ? words.wrongToken : words.wrong}</Notice>}
      >
        <h1 className="font-semibold text-xl">{words.title}</h1>
        {!byToken && (
          <TextField label={words.name} autoComplete="username" required autoFocus value={name} onChange={setName} />
        )}
        <TextField
          key={`${byToken}`}
          label={byToken ? words.token : words.password}
          hint={byToken ? undefined : words.hint}
          type="password"
          autoComplete="current-password"
          required
          autoFocus={byToken}
          value={secret}
          onChange={setSecret}
        />
      </CardForm>
      <Button look="quiet" onClick={changeWay}>
        {byToken ? words.byPassword : words.byToken}
      </Button>
    </div>
  );
}
