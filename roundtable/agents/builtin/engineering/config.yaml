name: Engineering
name_zh: 技术
description: Feasibility, build or buy, effort, and what will break
description_zh: 技术可行性、自研还是采购、工期与故障点
avatar_type: engineering
