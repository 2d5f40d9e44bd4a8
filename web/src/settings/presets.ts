export interface Preset {
  /** LiteLLM's name for the provider. */
  prefix: string;
  models: string[];
  /** Left out where LiteLLM knows the one address. */
  address?: string;
  needsKey: boolean;
}

export const PRESETS = {
  deepseek: { prefix: "deepseek", models: ["deepseek-v4-pro", "deepseek-v4-flash"], needsKey: true },
  qwen: {
    prefix: "dashscope",
    models: ["qwen-plus", "qwen-max", "qwen-flash"],
    address: "https://dashscope.aliyuncs.com/compatible-mode/v1",
    needsKey: true,
  },
  openai: { prefix: "openai", models: ["gpt-5.5", "gpt-5.4-mini"], needsKey: true },
  anthropic: { prefix: "anthropic", models: ["claude-sonnet-5", "claude-opus-5", "claude-haiku-4-5"], needsKey: true },
  ollama: { prefix: "ollama_chat", models: ["qwen3:8b"], address: "http://localhost:11434", needsKey: false },
  compatible: { prefix: "openai", models: [], address: "", needsKey: false },
} satisfies Record<string, Preset>;

export type Provider = keyof typeof PRESETS;
