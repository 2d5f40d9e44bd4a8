export type Step = 1 | 2 | 3;

export const draftPath = (id: string, step: Step) => `/drafts/${encodeURIComponent(id)}/${step}`;

export const threadPath = (id: string) => `/ask/${encodeURIComponent(id)}`;

export const documentUrl = (id: string) => `/api/knowledge/documents/${encodeURIComponent(id)}/file`;

export const comparisonPath = (id: string) => `/drafts/${encodeURIComponent(id)}/compare`;

export const decisionPath = (id: string) => `/decisions/${encodeURIComponent(id)}`;
