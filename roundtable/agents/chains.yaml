business-case:
  title:
    en: Business case
    zh: 商业论证
  description:
    en: Is it worth the money? Demand first, then the numbers and the case against, and strategy decides.
    zh: 这笔钱值不值得投？先看需求，再算账，听过反方意见后由战略拍板。
  seats: [market, finance, sceptic, strategy]

product-launch:
  title:
    en: Product launch
    zh: 产品上线
  description:
    en: From what the customer needs to what is built, how it is sold and who runs it.
    zh: 从客户要什么，到做什么、怎么做、怎么卖、谁来运营。
  seats: [customer, product, engineering, market, operations]

risk-review:
  title:
    en: Risk review
    zh: 风险评审
  description:
    en: Tests a plan before you commit to it. The sceptic attacks, three seats answer, and the sceptic says what still stands.
    zh: 拍板前给方案做压力测试：反方先挑错，法务、运营、财务逐一回应，最后由反方指出还剩哪些风险。
  seats: [sceptic, legal, operations, finance, sceptic]
