kind: leader
name: Leader
name_zh: 总控
description: Leads the talk, sets each seat its task, and sums up
description_zh: 主持讨论，给各席位分派任务，并作总结
avatar_type: leader
