name: Knowledge base
name_zh: 知识库问答
description: Answers from the user's uploaded documents, with citations. For their own policies, contracts, reports and figures.
description_zh: 依据用户上传的文档作答并注明出处，适合内部制度、合同、报告和数据。
method: retrieve
tool_groups: [knowledge, worksheet]
skills: []
