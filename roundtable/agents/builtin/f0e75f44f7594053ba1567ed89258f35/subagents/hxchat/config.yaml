name: House assistant
name_zh: 企业助手
description: Plain conversation in the organisation's own voice, for greetings, small talk, encouragement and questions about this assistant.
description_zh: 以本单位的口吻日常交流，适合问候、闲聊、鼓励以及关于本助手的问题。
tool_groups: [worksheet]
skills: []
