name: People
name_zh: 组织与人才
description: Hiring, incentives, morale, and who must be won over
description_zh: 招聘、激励、士气，以及需要争取谁的支持
avatar_type: people
