tag: zh-CN
kind: 方案总览
file_names: {full: 方案总览, brief: 决策简报}
date: "{0.year}年{0.month}月{0.day}日"
colon: ：
comma: 、
pause: ，
semicolon: ；

degraded: 报告模型未能给出可用的报告，本页仅依据讨论记录生成。除发言原文外，不含方案对比、实施计划和风险清单。
faults:
  unreadable: 它两次回复的内容都无法识别为报告。
  too_long: 讨论内容超出了它的长度上限。
  refused: 模型服务商拒绝了这次调用。
  failed: 对它的调用失败了。
rewrite_offer: 可以请撰写者重新生成，无需重新讨论。
small_model: 本报告由本地小模型生成，仅供试用，请勿据此决策。如需正式报告，请将 `ROUNDTABLE_MODEL` 设为模型的 LiteLLM 名称，并将 `ROUNDTABLE_API_KEY` 设为你的密钥。
no_seat_heard: 讨论结束前没有席位发言，以下内容未经讨论。
unfound_notice: 以下数字未见于任何发言、资料或发起人的话：

request: 议题
what_if: 这是一次假设推演，从另一场讨论的第 {} 次发言之后继续。
what_if_anew: 这是对另一场讨论的假设推演，从头重新讨论。
own_words: 发起人的原话
supposing: 假设：
left_the_table: "{}（已离席）"
outcome: 讨论结果
agreement: 共识度
seats_heard: 发言席位
share: "{} / {}"
cycles: 讨论轮数

recommendation: 建议
reasons: 理由
summing_up: 总控的总结
no_summing_up: 讨论结束时没有最终总结，因此没有形成建议。
last_words: 总控最后的发言
objections: 仍未撤回的反对意见
no_reason: 未说明理由。

vote: 表决
tally:
  agree: ["{} 票同意", "{} 票同意"]
  reserve: ["{} 票保留", "{} 票保留"]
  object: ["{} 票反对", "{} 票反对"]
  none: ["{} 席无有效票", "{} 席无有效票"]
none_taken: 未经表决
not_voted: 各席位没有对这条建议进行表决。下文的立场都是讨论过程中的表态。
voted_on: 表决的提案
proposal: 提案
last_proposal: 总控最后的提案
reservation: "{}的保留意见"
ballot: "{}的表决"
no_ballot: 无有效票

options: 方案对比
name: 方案
pros: 优点
cons: 缺点
cost: 成本或投入
chosen: 推荐

plan: 实施计划
action: 步骤
owner: 负责人
timing: 时间
done_when: 完成标准

risks: 风险
risk: 风险
likelihood: 可能性
impact: 影响
mitigation: 应对措施
level: {low: 低, medium: 中, high: 高}

matrix: 风险矩阵
matrix_corner: 可能性 ↓ 影响 →
risk_number: 风险 {}

numbers: 数据对比
chart: 图表
item: 项目
value: 数值
timeline: 时间线
when: 时间
what: 里程碑
as_table: 以表格查看

basis: 依据
inferred: 最接近的出处
no_basis: 未找到对应的发言或资料。
doubt: ［记录中未见］
notes: {computed: ［算］, estimate: ［估］, miscited: ［所引资料中未见］, corrected: "［应为 {}］"}
tags: {computed: 算, estimate: 估}
origins: {given: 已提供, computed: 经计算, estimate: 发言者的估计}
key: 数字说明：带下划线而无标注的由发起人或资料提供；标{}的经程序计算或验算；标{}的只是发言者的估计。查无出处的另有注明。
plain_key: 数字说明：无标注的由发起人或资料提供；标{}的经程序计算或验算；标{}的只是发言者的估计。查无出处的另有注明。
miscited_notice: 以下数字在所引资料中未见：
own_sum: 本报告中的算式
not_there: 所引资料中未见
figures: 数字出处
figures_note: 程序按数值在议题、发言和资料中查找了每个数字。有出处不等于数字正确。
figure: 数字
appears: 出处
nowhere: 记录中未见

worksheet: 测算表
worksheet_says: 测算结论
sheet:
  advice_for: 建议与测算表相悖：建议推进，但{}为 {}。
  advice_against: 建议与测算表相悖：建议不推进，但{}为 {}。
  decides: 起决定作用的是{}，结果为 {}。大于零即支持推进。
  ranges: 各区间均为估计。每项输入独立抽样，因此这里的把握没有计入几件事同时变坏的关联。
  swings: 什么对{}影响最大
  swings_note: 每根横条表示一项输入从下限变到上限时的结果，其余输入不变。虚线为零。
  swing_heads: [输入, 区间, 取下限时, 取上限时, 临界值]
  distribution: "{}可能落在哪里"
  odds_heads: [情形, 数值]
  odds: [大于零的概率, 有一成低于, 中位数, 有一成高于]
  below: 小于零：{}
  above: 大于零：{}
  span: "{} 至 {}"
  inputs: 输入
  input_heads: [输入, 取值, 区间, 依据, 设定者]
  formulas: 公式
  formula_heads: [项目, 公式, 结果]
  row: 第 1 期 {0}；第 {2} 期 {1}

sources: 资料来源
source: 来源 {}
place: {page: "第 {} 页", slide: "第 {} 张幻灯片", sheet: "工作表 {}"}
none: 未查阅
sources_cited: 引用 {} 处
no_source: 本次讨论未查阅任何资料，报告仅依据发起人的话和模型自身的知识。
none_cited: 发言者看到了资料段落，但没有引用。
consulted: 发言者看到的段落数
attached: 附件
read_whole: 已读全文
read_in_part: 只读了一部分（目录、最相关的段落，以及各席位查到的内容）
in_part_notice: 以下文件过长，只读了一部分：
warnings_notice: 以下文件有内容未读取或可能读错：
query: 查询语句

ledger: 总控的最后一份清单
as_of: 截至
settled: 已定
open: 待定
changes: 谁改变了立场

files: 各席位写的文件
guest_comment: 访客 {} 的评论

answers: 发起人的补充
assumptions: 前提假设
open_questions: 待解决的问题

seats: 各席位观点
position: 立场
stance: {agree: 同意, reserve: 保留, object: 反对}
none_on_last: 未对最后的提案表态
no_position: 未表态
silent: 未发言

why_ended: 讨论为何结束
ended:
  consensus: 达成共识
  dissent: 存在分歧
  no_vote: 未形成表决
  max_cycles: 达到轮数上限
  stalled: 讨论停滞
  budget: 预算用尽
  user: 发起人结束讨论
  leader_failed: 总控未能继续
ending:
  consensus: 总控结束了讨论，此时没有席位持反对意见。
  dissent: 总控结束讨论时，仍有席位持反对意见。各方未达成共识。
  no_vote: 总控结束了讨论，但可识别的有效票未过半数。本次讨论未确认共识。
  max_cycles: 总控尚未收尾，讨论已达到轮数上限。本次讨论未确认共识。
  stalled: 总控连续三轮向相同的席位布置相同的任务，讨论因此中止。本次讨论未确认共识。
  budget: 讨论尚未结束，预算已经用尽。本次讨论未确认共识。
  user: 发起人要求结束讨论并生成报告。本次讨论未确认共识。
  leader_failed: 总控连续三次未能给出可用的决定，讨论因此中止。本次讨论未确认共识。
measure: 共识度 {}% 是各席位最终立场的平均值：同意计 100，保留计 50，反对或未表态计 0。未达成共识时最高为 99%。
reserved: 持保留意见的席位
unheard: 未发言的席位

record: 附录：完整记录
turn: 发言 {}
cycle: 第 {} 轮
requester: 发起人
task: 任务
called_on: 请以下席位发言
question: 提问
failed: 未给出可用的回复。
truncated: 这段发言在结束前被截断。

footer: 本报告由 Roundtable 的 AI 智能体讨论生成，采用前请核实其中的数据。
model: 模型

brief:
  kind: 决策简报
  question: 问题
  what_if: 这是一次假设推演，建议可能以某些假设为前提，详见完整报告。
  degraded: 报告未能写成，以下是讨论结束时总控本人的建议。
  small_model: 本简报由本地小模型生成，请勿据此决策。
  figures: 起决定作用的数字
  figure_heads: [输入, 取值, 区间, 临界值]
  risks: 主要风险
  steps: 下一步
  unverified: ［未核实］
  key: 标{}的是估计值，标{}的查无出处。
  footer: 本简报由 Roundtable 的 AI 智能体撰写，并非出自人手。采用前请核实其中的数据。

decision:
  title: 以往的决定：{}
  decided_on: 决定日期
  choice: 当时的选择
  note: 理由
  outcome: 实际结果
  no_outcome: 尚未记录。
  advice: 圆桌当时的建议
  forecasts: 预期与实际
  forecast_parts: ["预期 {}", "区间 {}", "实际 {}", "按实际输入重算 {}"]
  outside: 超出区间
