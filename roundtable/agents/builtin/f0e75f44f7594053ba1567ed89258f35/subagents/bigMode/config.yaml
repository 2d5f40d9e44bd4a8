name: Deep reasoning
name_zh: 深度推理
description: The strongest model, for hard reasoning such as proofs, many-step sums, algorithms, debugging and tangled trade-offs.
description_zh: 使用最强的模型处理证明、多步计算、算法、排错和复杂权衡等难题。
strongest: true
tool_groups: [worksheet]
skills: []
