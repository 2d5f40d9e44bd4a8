name: Strategy
name_zh: 战略
description: Where to compete, what to give up, and what rivals will do
description_zh: 在哪里竞争、放弃什么、对手会怎样应对
avatar_type: strategy
