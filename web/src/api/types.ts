import type { components } from "./schema";

type Schemas = components["schemas"];

export type Agent = Schemas["AgentView"];
export type Analysis = Schemas["Analysis"];
export type AvatarType = Agent["avatarType"];
export type Bubble = Schemas["Bubble"];
export type Chain = Schemas["ChainView"];
export type Changes = Schemas["Changes"];
export type Comment = Schemas["Comment"];
export type Decision = Schemas["Decision"];
export type Forecast = Schemas["Forecast"];
export type NewRevision = Schemas["NewRevision"];
export type Review = Schemas["Review"];
export type Share = Schemas["Share"];
export type Version = Schemas["ReportVersion"];
export type View = Share["view"];
export type ChainNode = Schemas["Node"];
export type Correction = Schemas["Correction"];
export type KnownDocument = Schemas["Document"];
export type Attachment = Schemas["Attachment"];
export type Excerpt = Schemas["ShownExcerpt"];
export type Draft = Schemas["Draft"];
export type DraftSummary = Schemas["DraftSummary"];
export type Hit = Schemas["Hit"];
export type Intake = Schemas["Intake"];
export type Job = Schemas["Job"];
export type Ledger = Schemas["Ledger"];
export type Model = Schemas["ModelView"];
export type ModelTest = Schemas["ModelTestResult"];
export type ModelWait = Schemas["ModelWait"];
export type Preset = Schemas["Preset"];
export type Phase = Job["phase"];
export type Position = Schemas["Position"];
export type Question = Schemas["ClarificationEvent"];
export type Run = Schemas["Run"];
export type Source = Schemas["Source"];
export type Status = Job["status"];
export type Step3 = Schemas["Step3"];
export type StopReason = NonNullable<Job["stopReason"]>;
export type Swing = Schemas["Swing"];
export type Thread = Schemas["Thread"];
export type ThreadMessage = Schemas["ThreadMessage"];
export type Usage = Schemas["Usage"];
export type Vote = Schemas["Vote"];
export type Worksheet = Schemas["Worksheet"];
export type WorksheetLine = Schemas["ComputedLine"];
export type JobEvent = Schemas[Extract<keyof Schemas, `${string}Event`>];

export function isLive(status: Status | null | undefined): boolean {
  return status === "queued" || status === "running" || status === "awaiting_input";
}

/** An attended job that waits at its close, rather than on a question. */
export function isHeld({ status, phase }: { status?: Status | null; phase?: Phase | null }): boolean {
  return status === "awaiting_input" && phase === "consensus";
}
