name: Product
name_zh: 产品
description: Which problem to solve, the smallest version, and what to cut
description_zh: 解决什么问题、最小可行版本、哪些先不做
avatar_type: product
