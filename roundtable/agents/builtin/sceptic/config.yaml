name: Sceptic
name_zh: 反方
description: Attacks the weakest assumption and makes the case against
description_zh: 专挑最薄弱的假设，给出最有力的反对理由
avatar_type: sceptic
