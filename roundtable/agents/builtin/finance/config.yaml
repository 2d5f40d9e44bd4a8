name: Finance
name_zh: 财务
description: Cash, break-even, return, and how much can be lost
description_zh: 现金流、盈亏平衡、回报，以及最多会亏多少
avatar_type: finance
