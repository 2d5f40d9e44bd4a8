name: Task with tools
name_zh: 任务执行
description: Gets a task done with tools and hands back files, such as a table, a script, a document or an edit to an earlier file.
description_zh: 借助工具完成任务并交付文件，例如表格、脚本、文档或对已有文件的修改。
