name: Data
name_zh: 数据
description: What the evidence shows, and how to measure the result
description_zh: 证据到底说明了什么，效果如何衡量
avatar_type: data
