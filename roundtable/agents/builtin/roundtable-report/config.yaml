name: Report writer
name_zh: 报告绘制
description: Turns the record of a roundtable into a plan that a manager can decide on.
description_zh: 把圆桌讨论的记录整理成一份可供决策的方案。
kind: writer
avatar_type: writer
