name: Deep research
name_zh: 深度研究
description: Plans, searches the web and the knowledge base, reads, and writes with sources. For recent events, markets and surveys of a field.
description_zh: 制定计划，检索网络与知识库，阅读后写出带出处的报告，适合时事、市场和领域综述。
method: research
tool_groups: [web, knowledge, worksheet, "file:read", "file:write"]
