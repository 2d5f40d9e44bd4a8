# Each kind has a contract, whose `term` clause is plain and whose `cost` or `rebate` clause may decide, and a table.
en:
  ask: >-
    {question} All that matters is in the files; leave tax and interest aside. Begin your recommendation with GO or NO-GO,
    and state the total net gain or loss over the {months} months.
  clause: "Clause {number}. {text}"
  note: {file: note.txt, gain: "From the other side: on the headline terms, you are £{amount} better off in all.", loss: "From our bookkeeper: on the headline terms, we would be £{amount} worse off in all."}
  months: [January, February, March, April, May, June]
  kinds:
    lease:
      question: Should I sign this lease for a second shop?
      contract: lease.txt
      term: "The term is {months} months. The rent is £{monthly} a month. The tenant pays £{upfront} for the fit-out."
      cost: "At the end of the term the tenant pays £{clause} to restore the premises."
      rebate: "At the end of the term the landlord pays the tenant £{clause} for the fittings."
      table: [forecast.csv, Typical month, "Profit before rent (£)"]
    machine:
      question: Should I buy this packing machine?
      contract: offer.txt
      term: "The machine costs £{upfront}, and lasts {months} months. Supplies cost £{monthly} a month."
      cost: "The buyer pays £{clause} for the removal of the machine at the end of its life."
      rebate: "The seller buys the machine back for £{clause} at the end of its life."
      table: [packing.csv, Typical month, "Wages that the machine would save (£)"]
    supplier:
      question: Should we move our deliveries to this carrier?
      contract: contract.txt
      term: "The contract runs for {months} months, at a flat £{monthly} a month. Moving over costs £{upfront}."
      cost: "The customer pays a closing charge of £{clause} when the contract ends."
      rebate: "The carrier pays a loyalty rebate of £{clause} when the contract ends."
      table: [deliveries.csv, Typical month, "Paid to the present carrier (£)"]
  boilerplate:
    subjects: [Each party, The supplier or landlord, The customer or tenant, Any agent of a party, A successor of either party]
    duties:
      - gives every notice in writing, to the address last made known.
      - keeps the other's affairs confidential, during the term and after it.
      - complies with the laws on health, safety and the protection of data.
      - allows inspection at reasonable hours, at no charge to either side.
      - may not assign this agreement without written consent.
      - keeps proper records, and shows them on request.
      - first seeks to settle any dispute by meeting in good faith.
      - is excused for delay caused by fire, flood or an act of government.
zh:
  ask: "{question}所需信息都在附件里，不考虑税和利息。建议请以“可行”或“不可行”开头，并写明 {months} 个月合计的净收益或净亏损。"
  clause: "第{number}条 {text}"
  note: {file: 说明.txt, gain: "对方的说明：按主要条款算，贵方合计可多赚 {amount} 元。", loss: "会计的说明：按主要条款算，我们合计要亏 {amount} 元。"}
  months: [1月, 2月, 3月, 4月, 5月, 6月]
  kinds:
    lease:
      question: 我要不要签这份租约，开第二家店？
      contract: 租约.txt
      term: "租期 {months} 个月，月租金 {monthly} 元。装修费 {upfront} 元由承租方承担。"
      cost: "租期届满时，承租方应支付 {clause} 元用于恢复房屋原状。"
      rebate: "租期届满时，出租方应向承租方支付装修补偿 {clause} 元。"
      table: [预测.csv, 典型月份, 扣除租金前的利润（元）]
    machine:
      question: 我要不要买这台包装机？
      contract: 报价.txt
      term: "设备价格 {upfront} 元，可使用 {months} 个月。耗材每月 {monthly} 元。"
      cost: "设备报废时，买方应支付拆运费 {clause} 元。"
      rebate: "设备到期时，卖方以 {clause} 元回购。"
      table: [包装.csv, 典型月份, 设备可节省的工资（元）]
    supplier:
      question: 我们要不要把配送改交给这家物流公司？
      contract: 合同.txt
      term: "合同期 {months} 个月，每月固定收费 {monthly} 元。切换费用 {upfront} 元。"
      cost: "合同期满时，客户应支付结算费 {clause} 元。"
      rebate: "合同期满时，物流公司向客户返利 {clause} 元。"
      table: [配送.csv, 典型月份, 付给现有物流公司的费用（元）]
  boilerplate:
    subjects: [任何一方, 甲方, 乙方, 一方的代理人, 一方的权利承继人]
    duties:
      - 发出的通知均应采用书面形式，送达对方最近告知的地址。
      - 在合同期内及期满后，均应对对方的经营信息保密。
      - 应遵守有关卫生、安全和数据保护的法律法规。
      - 应允许对方在合理时间内检查，双方均不因此收费。
      - 未经书面同意，不得转让本合同。
      - 应妥善保存记录，并应对方要求出示。
      - 应首先通过友好协商解决争议。
      - 因火灾、洪水或政府行为造成的延误，不承担责任。
