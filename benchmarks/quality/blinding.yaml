# What the judge may see of a report, in English and in Chinese. Headings are as the Markdown report writes them.
# A subsection goes with its section.
kept: [
  Recommendation, 建议, Options compared, 方案对比, Side by side, 数据对比, Plan, 实施计划, Risks, 风险,
  Assumptions, 前提假设, Open questions, 待解决的问题,
]

# Substance under a heading that tells. A list's items lose their speakers' names.
renamed:
  Objections that still stand: Counterarguments
  仍未撤回的反对意见: 反面观点
  The leader's summing-up: Conclusion
  总控的总结: 结论
  The leader's last words: Notes
  总控最后的发言: 说明

dropped: [
  What the requester added, 发起人的补充, What each seat said, 各席位观点, Who changed their mind, 谁改变了立场,
  "The leader's last ledger", 总控的最后一份清单, Why the talk ended, 讨论为何结束, Sources, 资料来源,
  Where the figures come from, 数字出处,
]

# How the subsections begin that are left out of a section that is kept.
left_out: ["Vote: ", 表决：]

appendix: ["Appendix: the full record", 附录：完整记录]

# How the paragraphs begin that the page writes about itself.
notes: [">", "Plan overview ·", "方案总览 ·", "**The request**", "**议题**", The talk ended without, 讨论结束时没有]

# Patterns of what points into the record, which is not shown. They are taken out in this order.
removed:
  - ' ?\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]\(#[^)\n]*\)'
  - ' ?\\?\[\d+\\?\](?!\()'
  - ' ?\((?:Rests on|Closest match|依据|最接近的出处)?[:：,;；、 ]*\)(?<!\w\(\))'
  - ' ?\((?:No turn or source was found for this\.|未找到对应的发言或资料。)\)'
  - ' ?\\?\[not in the record\\?\]|［记录中未见］'

# Patterns in the prose, and their neutral words. SEAT stands for any of the job's seats.
reworded:
  '\b(?:the )?(?:SEAT) seat\b': one view
  '\b(?:the )?(?:(?-i:(?=[A-Z]))(?:SEAT)|sceptic)(?= (?:still )?(?:object|agree|disagree|argue|warn|doubt|insist|dissent)(?:s|e?d)\b)': one view
  '\b(?:the|all|both|most|other|some)(?: \w+)? seats\b': the assessments
  '\b(?:the|this) round ?table\b': this analysis
  '\bthe (?:table|leader)(?= (?:agree|recommend|conclude|weigh|favou?r|settle|close)(?:s|e?d)\b)': this analysis
  '(?:SEAT)席位?': 一种观点
  '(?:SEAT)(?=仍?(?:反对|同意|主张|坚持|持保留))': 一种观点
  '(?:各|所有|多数|其他|其余)席位': 各种观点
  '(?:本次)?圆桌(?:会议|讨论)?': 本分析

# What is counted if it is still there. Case matters, since "finance" is a word and "Finance" may be a seat.
tells: '(?<![A-Za-z])(?:(?=[A-Z])(?:SEAT)|[Ss]eats?|[Rr]ound ?table|[Tt]he (?:leader|table|talk|sceptic)|[Tt]urns? \d+)(?![A-Za-z])|席位|圆桌|总控'
