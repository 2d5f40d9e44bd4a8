name: Customer
name_zh: 客户之声
description: Speaks as the person who must pay for it or live with it
description_zh: 站在付钱的人、使用的人一边说话
avatar_type: customer
