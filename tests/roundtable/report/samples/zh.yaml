# An invented talk that ends with an objection standing and one seat unheard.
intent: 我们在杭州有 18 家社区烘焙店，明年要不要自建中央工厂？
leader: 主持人
seats: {operations: 运营, finance: 财务, customer: 顾客代表, legal: 法务与风险}
turns:
  - by: leader
    content: ""
    decision: {kind: question, text: 可动用的资金有多少？明年计划开几家店？}
  - by: user
    isAnswer: true
    content: 可动用资金 500 万元，不想贷款。明年计划再开 6 家。
  - by: leader
    content: 先比较自建、代工和维持现状三条路。
    decision:
      kind: dispatch
      assignments:
        - {agentId: operations, task: 评估三条路对产能和损耗的影响。}
        - {agentId: finance, task: 测算投入与回收期。}
        - {agentId: customer, task: 说明顾客会怎么看。}
  - by: operations
    task: 评估三条路对产能和损耗的影响。
    content: |
      **结论：**先做冷冻面团代工，门店保留醒发和烘烤。

      - 估计损耗率可从 12% 降到 8%，每店少用一名烘焙师。
      - 自建工厂品控最好，但要到**“40 家店”**的规模才能吃饱产能。
    position: {stance: agree, reason: 代工能解决眼下的人手和损耗问题。}
  - by: finance
    task: 测算投入与回收期。
    content: |
      以下均为估算，按 24 家店计。

      | 方案 | 一次性投入 | 每年节省 | 回收期 |
      |---|--:|--:|--:|
      | 自建工厂 | 800 万元 | 160 万元 | 5 年 |
      | 面团代工 | 90 万元 | 75 万元 | 约 14 个月 |

      自建超出可动用资金 300 万元，还会挤占开店的钱。厂房年租金另需 86.4 万元 [1]。
    sources:
      - {number: 1, cited: true, title: 厂房租约.pdf, fileName: 厂房租约.pdf, page: 2, passage: "第三条 租金\n厂房年租金为人民币 864,000 元，按季支付。"}
    position: {stance: object, reason: 没有报价就不应全面换用代工。}
  - by: customer
    task: 说明顾客会怎么看。
    content: 老顾客买的是“店里现做”。改用冷冻面团却不说明，一旦被发现，失去的是信任。招牌产品不应该动，其余产品也要先盲测。
    position: {stance: object, reason: 在盲测证明口感不变之前，不应在任何门店换用冷冻面团。}
  - by: finance
    content: 如果只在少数门店试点，我可以接受。
    position: {stance: reserve, reason: 代工报价尚未落实，节省额可能偏高。}
  - by: leader
    ledger: {settled: [明年不自建工厂], open: [盲测是否先于试点, 代工报价]}
    content: |
      **建议：**明年不自建工厂，先在 4 家门店试行面团代工三个月，招牌产品保持现做。

      一季度落实报价，二季度试点并同步盲测，7 月决定是否推广。顾客代表要求先盲测再试点，这一分歧没有解决。
    ballots:
      - {agentId: operations, name: 运营, stance: agree, reason: 代工能解决眼下的人手和损耗问题。}
      - {agentId: finance, name: 财务, stance: reserve, reason: 代工报价尚未落实，节省额可能偏高。}
      - {agentId: customer, name: 顾客代表}
    decision: {kind: conclusion}
content:
  title: 暂不自建工厂，先试行面团代工
  summary: 自建工厂估计需要 800 万元，超出可动用资金，现有门店也吃不饱产能。代工投入小、见效快，但顾客代表反对在盲测之前换用冷冻面团，这一分歧尚未解决。
  recommendation: 明年**不自建中央工厂。**先在 4 家门店试行冷冻面团代工三个月，招牌产品保持现做；门店达到 40 家时再评估自建。[T4][T8]
  reasons:
    - "**资金不够：**自建超出可动用资金 300 万元，还会挤占 6 家新店的投入；厂房年租金另需 86.4 万元 [1]。[T5]"
    - "**规模不到：**工厂要到 40 家店才能吃饱产能，明年只有 24 家。"
    - "**回收更快：**代工估计 14 个月收回投入，自建需要 5 年。"
  options:
    - {name: 面团代工, pros: [损耗率估计从 12% 降到 8%, 每店少用一名烘焙师], cons: [可能损害“店里现做”的口碑], cost: 约 90 万元, chosen: true}
    - {name: 自建工厂, pros: [品控最好, 每年估计节省 160 万元], cons: [超出可动用资金, 产能闲置], cost: 约 800 万元}
    - {name: 维持现状, pros: [口感和口碑不变], cons: [人手和损耗问题依旧]}
  plan:
    - {action: 向代工厂询价，重新测算节省额, owner: 采购、财务, timing: 一季度, doneWhen: 取得书面报价}
    - {action: 在 4 家门店试点，同步开展盲测, owner: 运营, timing: 二季度, doneWhen: 损耗率降到 8%，盲测口感不变}
    - {action: 决定是否推广到全部门店, owner: 管理层, timing: 7 月, doneWhen: 依据试点数据作出决定}
  risks:
    - {risk: 顾客认为产品不再“现做”, likelihood: medium, impact: high, mitigation: 招牌产品保持现做，并如实说明工艺。}
    - {risk: 代工报价高于估算, likelihood: medium, impact: medium, mitigation: 先落实报价，再购置设备。}
  assumptions: [明年门店数达到 24 家。, 每年 75 万元的节省额为估算，尚无报价支持。]
  openQuestions: [盲测应在试点之前还是同步进行？顾客代表坚持先盲测。]
  gists:
    - {seat: operations, gist: 代工能降低损耗、缓解人手压力；自建要等到 40 家店。}
    - {seat: 财务, gist: 自建超出资金上限；代工回收快，但报价还没有落实。}
    - {seat: customer, gist: 顾客买的是“店里现做”，悄悄更换工艺会失去信任。}
  comparisons:
    - title: 两种方案的估算（万元）
      columns: [面团代工, 自建工厂]
      rows:
        - {label: 一次性投入, cells: ["90", "800"]}
        - {label: 每年节省, cells: ["75", "160"]}
  charts:
    - kind: bar
      title: 一次性投入与可动用资金
      unit: 万元
      points:
        - {label: 面团代工, value: 90}
        - {label: 不贷款的前提下，明年可以动用的全部资金, value: 500}
        - {label: 自建工厂, value: 800}
    # No one said 10%.
    - kind: line
      title: 试点门店的损耗率
      unit: "%"
      points: [{label: 目前, value: 12}, {label: 试点中期, value: 10}, {label: 试点结束, value: 8}]
  timeline:
    - {when: 一季度, what: 落实代工报价}
    - {when: 二季度, what: 在 4 家门店试点，并同步开展盲测}
    - {when: 7 月, what: 决定是否推广}
