name: Several models
name_zh: 多模型会诊
description: Asks several models at once, merges their answers and says where they differ. For second opinions and contested judgements.
description_zh: 同时询问多个模型，合并回答并指出分歧，适合有争议的判断或需要多方意见的问题。
method: panel
tool_groups: [worksheet]
skills: []
