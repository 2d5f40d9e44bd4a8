name: Operations
name_zh: 运营
description: Who does what by when, capacity, suppliers and bottlenecks
description_zh: 谁在何时做什么，产能、供应链与瓶颈
avatar_type: operations
