import { createStore, preference } from "../lib/store";

export const theme = preference("theme", ["system", "light", "dark"], "system");

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
export const isDark = createStore(false);

function apply() {
  document.documentElement.dataset.theme = theme.get();
  isDark.set(theme.get() === "system" ? darkSystem.matches : theme.get() === "dark");
}

apply();
theme.subscribe(apply);
darkSystem.addEventListener("change", apply);
