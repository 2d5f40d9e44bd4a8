export type Step = 1 | 2 | 3;

export const draftPath = (id: string, step: Step) => `/drafts/${encodeURIComponent(id)}/${step}`;
