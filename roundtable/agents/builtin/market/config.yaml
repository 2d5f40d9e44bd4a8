name: Market
name_zh: 市场
description: Demand, competitors, pricing, and how buyers are reached
description_zh: 需求规模、竞争对手、定价与获客渠道
avatar_type: market
