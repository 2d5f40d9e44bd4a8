import * as account from "./account";
import * as ask from "./ask";
import * as drafts from "./drafts";
import * as errors from "./errors";
import * as settings from "./settings";
import * as shell from "./shell";
import * as table from "./table";

const en = { ...account.en, ...ask.en, ...drafts.en, ...errors.en, ...settings.en, ...shell.en, ...table.en };
const zh = { ...account.zh, ...ask.zh, ...drafts.zh, ...errors.zh, ...settings.zh, ...shell.zh, ...table.zh };

export type Words = typeof en;

export const WORDS = { en, zh };
