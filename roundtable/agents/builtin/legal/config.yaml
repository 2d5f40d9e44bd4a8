name: Legal and risk
name_zh: 法务与风控
description: Licences, contracts, liability, data and compliance
description_zh: 资质许可、合同、责任、数据与合规风险
avatar_type: legal
