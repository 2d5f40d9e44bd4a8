# An invented talk, and what a report model might make of it.
intent: >-
  We sell scheduling software to 1,400 dental clinics in the UK. Should we launch in Germany next year,
  and if so, how?
leader: Leader
seats: {strategy: Strategy, finance: Finance, legal: Legal and risk, engineering: Engineering}
turns:
  - by: leader
    content: One fact decides which options are open.
    decision: {kind: question, text: "How much can you spend before Germany has to pay for itself?"}
  - by: user
    isAnswer: true
    content: Up to £600,000 over eighteen months. We do not want to raise money for this.
  - by: leader
    content: We will weigh a direct launch, a pilot through a reseller, and waiting a year.
    decision:
      kind: dispatch
      assignments:
        - {agentId: strategy, task: Compare the ways into the market.}
        - {agentId: finance, task: Cost each way against the limit.}
        - {agentId: legal, task: Say what must be in place before the first patient record.}
        - {agentId: engineering, task: Size the product work.}
  - by: strategy
    task: Compare the ways into the market.
    content: |
      ## Borrow a channel before building one
      Clinics buy software from the dealer who services their equipment. A direct launch gives us the customer and the whole margin, but I estimate nine months to the first sale. A reseller could put us in **30 clinics within six months**, for about 25% of revenue [1].

      Waiting costs nothing now, but UK growth is slowing and we would learn nothing.
    sources:
      - number: 1
        cited: true
        title: Reseller terms.pdf
        fileName: Reseller terms.pdf
        page: 3
        passage: |-
          4. Commission
          The reseller keeps twenty-five per cent of the subscription revenue from each clinic that it signs.
      - {number: 2, title: Reseller terms.pdf, fileName: Reseller terms.pdf, page: 7, passage: Disputes go to Munich.}
    position: {stance: agree, reason: A pilot buys the evidence that a launch would need.}
  - by: finance
    task: Cost each way against the limit.
    content: |
      These are estimates for eighteen months, at €140 a clinic a month.

      | Option | People | Product and legal | Total |
      |---|--:|--:|--:|
      | Direct launch | £690,000 | £210,000 | £900,000 |
      | Reseller pilot | £130,000 | £210,000 | £340,000 |

      The direct launch breaks the limit. The pilot leaves £260,000 to scale with.
    position: {stance: reserve, reason: Nobody has tested the €140 price with a German clinic.}
  - by: legal
    task: Say what must be in place before the first patient record.
    content: |
      Appointments are health data. Before any clinic goes live we need:

      1. Hosting in the EU, and a processing agreement with each clinic.
      2. Local counsel's opinion on whether a cloud security attestation is required. If so, allow six more months.

      Give the reseller no exclusivity beyond twelve months.
    position: {stance: object, reason: The plan builds before anyone has asked counsel.}
  - by: engineering
    task: Size the product work.
    content: >-
      Translation and EU hosting take two engineers about three months. The unknown is the link to practice
      management systems: without it, staff type each booking twice. Build one integration only, for the system
      that the reseller's clinics use most.
    position: {stance: agree, reason: One integration is feasible by June.}
  - by: legal
    content: With the opinion moved ahead of the build, I withdraw my objection.
    position: {stance: agree, reason: Provided that counsel's opinion comes before the build.}
  - by: leader
    ballots:
      - {agentId: strategy, name: Strategy, stance: agree, reason: A pilot buys the evidence that a launch would need.}
      - {agentId: finance, name: Finance, stance: reserve, reason: Nobody has tested the €140 price with a German clinic.}
      - {agentId: legal, name: Legal and risk, stance: agree, reason: Counsel's opinion now comes before the build.}
      - {agentId: engineering, name: Engineering, stance: agree, reason: One integration is feasible by June.}
    ledger:
      proposal: Pilot through one reseller, with counsel's opinion first, and decide on a full launch in December.
      settled: [A direct launch breaks the limit, Counsel's opinion comes first]
      open: [Whether a German clinic will pay €140]
    content: |
      **Pilot through one reseller, and decide on a full launch in December.**

      - It fits the limit, at an estimated £340,000.
      - Counsel's opinion and a test of the price come before the build.
      - Go on only if 20 of the 30 clinics pay.
    decision: {kind: conclusion}
content:
  title: Enter Germany through a reseller pilot
  summary: >-
    A direct launch would cost an estimated £900,000, half as much again as the company can spend. A pilot tests
    demand within the limit. Finance has a reservation: the price is untested.
  recommendation: >-
    Run a **six-month pilot with one reseller in 30 clinics**, from July, for an estimated £340,000.
    Commit to a full launch in December only if at least 20 of them pay. [T4][T9]
  reasons:
    - It fits the £600,000 limit, and leaves £260,000 to scale with. [T2][T5]
    - Clinics buy software from their equipment dealer, so a reseller reaches them sooner than a new sales team [1]. [T4]
    - The two largest unknowns, price and regulation, are tested before the build begins. [T6][T9]
  options:
    - name: Reseller pilot
      pros: [Reaches 30 clinics in six months, Easy to stop]
      cons: ["Gives up about 25% of revenue [1]", Depends on one partner]
      cost: About £340,000
      chosen: true
    - name: Direct launch
      pros: [Keeps the customer and the whole margin]
      cons: [Breaks the spending limit, About nine months to the first sale]
      cost: About £900,000
    - name: Wait a year
      pros: [Costs nothing now]
      cons: [Yields no evidence while UK growth slows]
  plan:
    - {action: Get local counsel's opinion on health data, owner: Legal, timing: Before the build, doneWhen: A written opinion says whether an attestation is required}
    - {action: Test the price and sign one reseller, owner: Sales, timing: Before the build, doneWhen: The contract gives at most twelve months' exclusivity}
    - {action: "Translate, host in the EU and build one integration", owner: Engineering, timing: By June, doneWhen: No booking is typed twice}
    - {action: Run the pilot and decide, owner: Management, timing: July to December, doneWhen: 20 of 30 clinics pay}
  risks:
    - {risk: Clinics will not pay €140 a month, likelihood: medium, impact: high, mitigation: Test the price before the build.}
    - {risk: A security attestation adds six months, likelihood: medium, impact: medium, mitigation: Ask counsel first.}
    - {risk: "The reseller sells too little [T4]", likelihood: low, impact: medium, mitigation: Limit exclusivity to twelve months.}
  assumptions:
    - A clinic pays €140 a month, of which the reseller keeps about 25%.
    - One integration covers most of the reseller's clinics.
  openQuestions:
    - Will a German clinic pay €140? Finance doubts it until it is tested.
    - Is a cloud security attestation required?
  gists:
    - {seat: strategy, gist: Borrow a dealer's channel before building one. Waiting teaches nothing.}
    - {seat: finance, gist: "Only the pilot fits the limit, and its case rests on an untested price."}
    - {seat: legal, gist: "Appointments are health data, so EU hosting and counsel's opinion come first."}
    - {seat: engineering, gist: "The basics take three months. Build one integration, and no more."}
  comparisons:
    - title: Estimated cost over eighteen months
      columns: [Reseller pilot, Direct launch]
      rows:
        - {label: People, cells: [£130k, £690k]}
        - {label: Product and legal, cells: [£210k, £210k]}
  charts:
    - kind: bar
      title: Each way in, against the spending limit
      unit: £
      points:
        - {label: Reseller pilot, value: 340000}
        - {label: What the company can spend without raising money, value: 600000}
        - {label: Direct launch, value: 900000}
  timeline:
    - {when: Before the build, what: Counsel's opinion and a test of the price}
    - {when: June, what: One integration is ready}
    - {when: July, what: The pilot starts in 30 clinics}
    - {when: December, what: Decide on a full launch}
