name: Router
name_zh: 问答路由
description: Picks the way to answer a single question, and tries another if the answer falls short.
description_zh: 为单个问题选择回答方式；回答不完整时换一种方式再试。
kind: router
avatar_type: leader
tool_groups: []
