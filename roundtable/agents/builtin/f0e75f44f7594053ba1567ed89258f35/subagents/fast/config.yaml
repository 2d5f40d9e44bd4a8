name: Quick answer
name_zh: 快速回答
description: One short reply from general knowledge, for a fact, a definition, a translation or a small rewrite.
description_zh: 凭常识简短作答，适合事实、定义、翻译或小段改写。
tool_groups: [worksheet]
skills: []
