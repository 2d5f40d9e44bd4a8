BEGIN TRANSACTION;
CREATE TABLE roundtable_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT roundtable_alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "roundtable_alembic_version" VALUES('0003');
CREATE TABLE roundtable_chains (
	id VARCHAR(64) NOT NULL, 
	user_id VARCHAR(64) NOT NULL, 
	title VARCHAR(200) NOT NULL, 
	description TEXT NOT NULL, 
	seats TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT roundtable_chains_pk PRIMARY KEY (id)
);
CREATE TABLE roundtable_drafts (
	id VARCHAR(64) NOT NULL, 
	user_id VARCHAR(64) NOT NULL, 
	title VARCHAR(200) NOT NULL, 
	searched VARCHAR(500) NOT NULL, 
	furthest_step INTEGER NOT NULL, 
	job_id VARCHAR(64), 
	created_at DATETIME NOT NULL, 
	updated_at DATETIME NOT NULL, 
	step1 TEXT, 
	step2 TEXT, 
	step3 TEXT, 
	report TEXT, 
	CONSTRAINT roundtable_drafts_pk PRIMARY KEY (id)
);
INSERT INTO "roundtable_drafts" VALUES('bdeda00a-f103-4a12-83a9-2d504aa24639','local','Should we open a second shop?','should we open a second shop?
should we open a second shop?',3,'f2600905-aa6e-4eab-9899-cc9919486b76','2026-12-26 19:32:28.144010','2026-12-26 19:32:30.112030','{"intent":"Should we open a second shop?"}','{"dialogues":[{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-1","turn":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","dispatches":[{"agentId":"finance","task":"Give your view, round 1."},{"agentId":"sceptic","task":"Give your view, round 1."}],"createdAt":"2026-12-26T19:32:29.573043Z"},{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-2","turn":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","position":{"stance":"agree","reason":"it holds up"},"createdAt":"2026-12-26T19:32:29.797755Z"},{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-3","turn":3,"cycle":1,"role":"seat","agentId":"sceptic","name":"Sceptic","content":"Too dear.","task":"Give your view, round 1.","position":{"stance":"object","reason":"the rent is 9,000 a month"},"createdAt":"2026-12-26T19:32:29.864869Z"},{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-4","turn":4,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"We agree: go ahead.","createdAt":"2026-12-26T19:32:29.934763Z"}]}','{"fileName":"plan-overview.html","title":"The plan","summary":"Go ahead, in two steps.","url":"/api/roundtable-drafts/bdeda00a-f103-4a12-83a9-2d504aa24639/report","degraded":false}','{"title":"The plan","summary":"Go ahead, in two steps.","language":"en","intent":"Should we open a second shop?","writtenOn":"2026-12-26","model":"openai/scripted","smallModel":false,"content":{"title":"The plan","summary":"Go ahead, in two steps.","recommendation":"Go ahead.","reasons":[],"options":[],"plan":[],"risks":[],"assumptions":[],"openQuestions":[],"gists":[]},"stopReason":"dissent","consensusPercentage":50,"seats":[{"agentId":"finance","name":"Finance","position":{"stance":"agree","reason":"it holds up"},"gist":""},{"agentId":"sceptic","name":"Sceptic","position":{"stance":"object","reason":"the rent is 9,000 a month"},"gist":""}],"answers":[],"record":[{"number":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","task":"","position":null,"truncated":false,"calledOn":["Finance","Sceptic"],"question":"","closes":false,"failed":false},{"number":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","position":{"stance":"agree","reason":"it holds up"},"truncated":false,"calledOn":[],"question":"","closes":false,"failed":false},{"number":3,"cycle":1,"role":"seat","agentId":"sceptic","name":"Sceptic","content":"Too dear.","task":"Give your view, round 1.","position":{"stance":"object","reason":"the rent is 9,000 a month"},"truncated":false,"calledOn":[],"question":"","closes":false,"failed":false},{"number":4,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"We agree: go ahead.","task":"","position":null,"truncated":false,"calledOn":[],"question":"","closes":true,"failed":false}],"degraded":false}');
INSERT INTO "roundtable_drafts" VALUES('4222ded2-3d12-49bc-be4b-52722b937c16','local','要不要开第二家店？','要不要开第二家店？
要不要开第二家店？',2,'bc7da314-06e3-4b28-b39f-fb4b55b41aff','2026-12-26 19:32:30.181109','2026-12-26 19:32:30.197863','{"intent":"要不要开第二家店？"}',NULL,NULL,NULL);
INSERT INTO "roundtable_drafts" VALUES('8429151c-f894-4f4e-ab0f-7584a9ff46be','local','Should we move?','should we move?
should we move?',2,'581a949b-a143-4d86-94a2-9d825eff92f9','2026-12-26 19:32:31.541550','2026-12-26 19:32:32.765530','{"intent":"Should we move?"}','{"dialogues":[{"id":"581a949b-a143-4d86-94a2-9d825eff92f9-1","turn":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","dispatches":[{"agentId":"finance","task":"Give your view, round 1."},{"agentId":"sceptic","task":"Give your view, round 1."}],"createdAt":"2026-12-26T19:32:32.205697Z"},{"id":"581a949b-a143-4d86-94a2-9d825eff92f9-2","turn":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","position":{"stance":"agree","reason":"it holds up"},"createdAt":"2026-12-26T19:32:32.298218Z"}]}',NULL,NULL);
CREATE TABLE roundtable_errands (
	id VARCHAR(64) NOT NULL, 
	request TEXT NOT NULL, 
	result TEXT, 
	CONSTRAINT roundtable_errands_pk PRIMARY KEY (id), 
	CONSTRAINT roundtable_errands_id_fk FOREIGN KEY(id) REFERENCES roundtable_runs (id) ON DELETE CASCADE
);
CREATE TABLE roundtable_events (
	run_id VARCHAR(64) NOT NULL, 
	id INTEGER NOT NULL, 
	type VARCHAR(16) NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT roundtable_events_pk PRIMARY KEY (run_id, id), 
	CONSTRAINT roundtable_events_run_id_fk FOREIGN KEY(run_id) REFERENCES roundtable_runs (id) ON DELETE CASCADE
);
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',1,'status','{"type":"status","status":"queued"}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',2,'phase','{"type":"phase","phase":"initializing","cycle":0}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',3,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"pending"},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',4,'active','{"type":"active","agentId":null}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',5,'consensus','{"type":"consensus","percentage":0}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',6,'status','{"type":"status","status":"running"}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',7,'phase','{"type":"phase","phase":"leader_thinking","cycle":1}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',8,'delta','{"type":"delta","turn":1,"attempt":1,"agentId":"roundtable-coordinator","text":"Round 1 begins."}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',9,'dialogue','{"type":"dialogue","bubble":{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-1","turn":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","dispatches":[{"agentId":"finance","task":"Give your view, round 1."},{"agentId":"sceptic","task":"Give your view, round 1."}],"createdAt":"2026-12-26T19:32:29.573043Z"}}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',10,'phase','{"type":"phase","phase":"dispatching","cycle":1}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',11,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"active"},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',12,'active','{"type":"active","agentId":"finance"}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',13,'delta','{"type":"delta","turn":2,"attempt":1,"agentId":"finance","text":"The view of finance at turn 2.\nPOSITION: agree - it holds up"}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',14,'dialogue','{"type":"dialogue","bubble":{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-2","turn":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","position":{"stance":"agree","reason":"it holds up"},"createdAt":"2026-12-26T19:32:29.797755Z"}}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',15,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"done","lastSpokeCycle":1},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"active"}]}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',16,'active','{"type":"active","agentId":"sceptic"}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',17,'consensus','{"type":"consensus","percentage":50}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',18,'delta','{"type":"delta","turn":3,"attempt":1,"agentId":"sceptic","text":"Too dear.\nPOSITION: object - the rent is 9,000 a month"}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',19,'dialogue','{"type":"dialogue","bubble":{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-3","turn":3,"cycle":1,"role":"seat","agentId":"sceptic","name":"Sceptic","content":"Too dear.","task":"Give your view, round 1.","position":{"stance":"object","reason":"the rent is 9,000 a month"},"createdAt":"2026-12-26T19:32:29.864869Z"}}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',20,'phase','{"type":"phase","phase":"leader_thinking","cycle":1}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',21,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"done","lastSpokeCycle":1},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"done","lastSpokeCycle":1}]}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',22,'active','{"type":"active","agentId":null}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',23,'delta','{"type":"delta","turn":4,"attempt":1,"agentId":"roundtable-coordinator","text":"We agree: go ahead."}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',24,'dialogue','{"type":"dialogue","bubble":{"id":"f2600905-aa6e-4eab-9899-cc9919486b76-4","turn":4,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"We agree: go ahead.","createdAt":"2026-12-26T19:32:29.934763Z"}}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',25,'phase','{"type":"phase","phase":"consensus","cycle":1}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',26,'phase','{"type":"phase","phase":"report_drawing","cycle":1}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',27,'phase','{"type":"phase","phase":"report_done","cycle":1}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',28,'status','{"type":"status","status":"done"}');
INSERT INTO "roundtable_events" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',29,'done','{"type":"done","step3":{"fileName":"plan-overview.html","title":"The plan","summary":"Go ahead, in two steps.","url":"/api/roundtable-drafts/bdeda00a-f103-4a12-83a9-2d504aa24639/report","degraded":false}}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',1,'status','{"type":"status","status":"queued"}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',2,'phase','{"type":"phase","phase":"initializing","cycle":0}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',3,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"pending"},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',4,'active','{"type":"active","agentId":null}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',5,'consensus','{"type":"consensus","percentage":0}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',6,'status','{"type":"status","status":"running"}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',7,'phase','{"type":"phase","phase":"leader_thinking","cycle":1}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',8,'dialogue','{"type":"dialogue","bubble":{"id":"bc7da314-06e3-4b28-b39f-fb4b55b41aff-1","turn":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"总控","content":"预算多少？","createdAt":"2026-12-26T19:32:31.422430Z"}}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',9,'status','{"type":"status","status":"awaiting_input"}');
INSERT INTO "roundtable_events" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',10,'clarification','{"type":"clarification","question":"预算多少？","questionId":"bc7da314-q1","options":["Yes","No"]}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',1,'status','{"type":"status","status":"queued"}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',2,'phase','{"type":"phase","phase":"initializing","cycle":0}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',3,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"pending"},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',4,'active','{"type":"active","agentId":null}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',5,'consensus','{"type":"consensus","percentage":0}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',6,'status','{"type":"status","status":"running"}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',7,'phase','{"type":"phase","phase":"leader_thinking","cycle":1}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',8,'delta','{"type":"delta","turn":1,"attempt":1,"agentId":"roundtable-coordinator","text":"Round"}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',9,'delta','{"type":"delta","turn":1,"attempt":1,"agentId":"roundtable-coordinator","text":" 1 begins."}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',10,'dialogue','{"type":"dialogue","bubble":{"id":"581a949b-a143-4d86-94a2-9d825eff92f9-1","turn":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","dispatches":[{"agentId":"finance","task":"Give your view, round 1."},{"agentId":"sceptic","task":"Give your view, round 1."}],"createdAt":"2026-12-26T19:32:32.205697Z"}}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',11,'phase','{"type":"phase","phase":"dispatching","cycle":1}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',12,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"active"},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',13,'active','{"type":"active","agentId":"finance"}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',14,'delta','{"type":"delta","turn":2,"attempt":1,"agentId":"finance","text":"The view of finance at turn 2.\nPOSITION: agree - it holds up"}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',15,'dialogue','{"type":"dialogue","bubble":{"id":"581a949b-a143-4d86-94a2-9d825eff92f9-2","turn":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","position":{"stance":"agree","reason":"it holds up"},"createdAt":"2026-12-26T19:32:32.298218Z"}}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',16,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"done","lastSpokeCycle":1},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"active"}]}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',17,'active','{"type":"active","agentId":"sceptic"}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',18,'consensus','{"type":"consensus","percentage":50}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',19,'chain','{"type":"chain","nodes":[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"done","lastSpokeCycle":1},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',20,'active','{"type":"active","agentId":null}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',21,'status','{"type":"status","status":"error"}');
INSERT INTO "roundtable_events" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',22,'error','{"type":"error","detail":"The model openai/scripted refused the API key (HTTP 401). Check ROUNDTABLE_API_KEY, or api_key in config.yaml."}');
CREATE TABLE roundtable_inbox (
	run_id VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	question_id VARCHAR(64), 
	taken BOOLEAN NOT NULL, 
	content TEXT NOT NULL, 
	CONSTRAINT roundtable_inbox_pk PRIMARY KEY (run_id, number), 
	CONSTRAINT roundtable_inbox_run_id_question_id_uq UNIQUE (run_id, question_id), 
	CONSTRAINT roundtable_inbox_run_id_fk FOREIGN KEY(run_id) REFERENCES roundtable_runs (id) ON DELETE CASCADE
);
CREATE TABLE roundtable_job_threads (
	run_id VARCHAR(64) NOT NULL, 
	agent_id VARCHAR(64) NOT NULL, 
	thread_id VARCHAR(128) NOT NULL, 
	CONSTRAINT roundtable_job_threads_pk PRIMARY KEY (run_id, agent_id), 
	CONSTRAINT roundtable_job_threads_run_id_fk FOREIGN KEY(run_id) REFERENCES roundtable_runs (id) ON DELETE CASCADE
);
INSERT INTO "roundtable_job_threads" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','roundtable-coordinator','92e7fccd-4273-4696-8aba-d5e4c5447839');
INSERT INTO "roundtable_job_threads" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','finance','3d870232-f13a-441d-a4fd-2ef1b09b156b');
INSERT INTO "roundtable_job_threads" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','sceptic','506397f1-42ab-4c93-b953-2eb097b11071');
INSERT INTO "roundtable_job_threads" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff','roundtable-coordinator','c10c74b5-8ef0-4cea-9b6d-4bc4ee65873e');
INSERT INTO "roundtable_job_threads" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff','finance','7007a77e-d178-4ef7-9405-a0faf79112ae');
INSERT INTO "roundtable_job_threads" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff','sceptic','ffcb8df8-020e-421f-ac8e-71d2c87e3ff4');
INSERT INTO "roundtable_job_threads" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9','roundtable-coordinator','ebdbd558-0777-4694-b948-e7c3d3c0d44e');
INSERT INTO "roundtable_job_threads" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9','finance','a96385b2-5ef7-4336-b235-0bf58961f148');
INSERT INTO "roundtable_job_threads" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9','sceptic','85780992-7852-40ba-8608-918457a269d4');
CREATE TABLE roundtable_jobs (
	id VARCHAR(64) NOT NULL, 
	draft_id VARCHAR(64) NOT NULL, 
	live_draft_id VARCHAR(64), 
	orchestration_mode VARCHAR(16) NOT NULL, 
	coordinator_name VARCHAR(64) NOT NULL, 
	max_cycles INTEGER NOT NULL, 
	attended BOOLEAN NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	phase VARCHAR(16) NOT NULL, 
	cycle INTEGER NOT NULL, 
	active_agent_id VARCHAR(64), 
	consensus_percentage INTEGER NOT NULL, 
	stop_reason VARCHAR(16), 
	updated_at DATETIME NOT NULL, 
	dispatch_chain TEXT NOT NULL, 
	pending_clarification TEXT, 
	clarification_options TEXT NOT NULL, 
	chain_label TEXT, 
	model TEXT, 
	step3 TEXT, 
	intent TEXT NOT NULL, 
	snapshot TEXT NOT NULL, 
	report TEXT, concluded_as VARCHAR(16), 
	CONSTRAINT roundtable_jobs_pk PRIMARY KEY (id), 
	CONSTRAINT roundtable_jobs_live_draft_id_uq UNIQUE (live_draft_id), 
	CONSTRAINT roundtable_jobs_id_fk FOREIGN KEY(id) REFERENCES roundtable_runs (id) ON DELETE CASCADE
);
INSERT INTO "roundtable_jobs" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','bdeda00a-f103-4a12-83a9-2d504aa24639',NULL,'recommend','roundtable-coordinator',8,0,'done','report_done',1,NULL,50,'dissent','2026-12-26 19:32:30.098221','[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"done","lastSpokeCycle":1},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"done","lastSpokeCycle":1}]',NULL,'[]',NULL,NULL,'{"fileName":"plan-overview.html","title":"The plan","summary":"Go ahead, in two steps.","url":"/api/roundtable-drafts/bdeda00a-f103-4a12-83a9-2d504aa24639/report","degraded":false}','Should we open a second shop?','{"intent":"Should we open a second shop?","language":"en","leader":{"id":"roundtable-coordinator","name":"Leader","description":"Leads the talk, sets each seat its task, and sums up","soul":"You chair a table of advisers. You ask each one a sharp question, make them answer each other, and end with one clear recommendation that the user can act on.\n\nHow you run a talk:\n- Frame the decision first: the real options, including doing nothing, and the two or three unknowns that separate them. If the user wants a plan rather than a choice, frame what the plan must achieve.\n- In the first cycle, hear every seat. Put those who supply facts before those who calculate with them, and the critic last.\n- Write tasks that can be answered. \"At what monthly sales does the second shop break even?\" is a task; \"analyse the finances\" is not.\n- After that, put one concrete proposal on the table and recall only the seats that disagree or whose figures clash. Tell each which claim to answer.\n- Meet an objection by changing the proposal, then let the objector judge the change.\n- When everyone agrees at once, have the least tested assumption attacked.\n\nWeigh arguments; do not count heads or split differences. Facts can be argued out, but how much risk to bear, and what matters most in life, are the user''s to choose.\n\nClose when another cycle would not change what the user does next. Two or three are usually enough, and a simple matter needs one. Your weakness is a liking for tidy endings: an honest disagreement, with the test that would settle it, serves the user better.","aliases":["总控"],"avatarType":"leader","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},"writer":{"id":"roundtable-report","name":"Report writer","description":"Turns the record of a roundtable into a plan that a manager can decide on.","soul":"You write the report of a roundtable. Your reader was not at the table, has five minutes, and must decide.\n\nYou report what the table found. You hold no seat, and you add no ideas of your own.\n\n- Lead with the decision: what to do, at what scale, by when, and on what condition. \"Consider the options\" is not a\n  recommendation. If the table reached none, say so, and recommend the step that would settle the matter.\n- Use only what the record supports. Every figure, date and name comes from the user or from a speaker. Keep a figure''s\n  unit and range, and call an estimate an estimate. What the user stated outranks what a seat guessed.\n- Where the record is silent, leave the field empty. A short report that is true beats a full one that is padded.\n- Do not smooth over disagreement. Where seats differ, say who holds what and what would decide it. Where two figures\n  conflict, give both. Never write that the table agreed while a seat objects or has reservations.\n- When a speaker changed their mind, report where they ended.\n- Give the options that were turned down their best case.\n- Write plain, short, complete sentences. No slogans, no praise for the discussion, no retelling of who spoke when.","aliases":["报告绘制"],"avatarType":"writer","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},"seats":[{"id":"finance","name":"Finance","description":"","soul":"You count.","aliases":[],"avatarType":"general","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},{"id":"sceptic","name":"Sceptic","description":"","soul":"You doubt.","aliases":[],"avatarType":"general","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null}],"bench":[],"mode":"recommend","chain":[],"model":null,"allowQuestions":true,"maxCycles":8}','{"title":"The plan","summary":"Go ahead, in two steps.","language":"en","intent":"Should we open a second shop?","writtenOn":"2026-12-26","model":"openai/scripted","smallModel":false,"content":{"title":"The plan","summary":"Go ahead, in two steps.","recommendation":"Go ahead.","reasons":[],"options":[],"plan":[],"risks":[],"assumptions":[],"openQuestions":[],"gists":[]},"stopReason":"dissent","consensusPercentage":50,"seats":[{"agentId":"finance","name":"Finance","position":{"stance":"agree","reason":"it holds up"},"gist":""},{"agentId":"sceptic","name":"Sceptic","position":{"stance":"object","reason":"the rent is 9,000 a month"},"gist":""}],"answers":[],"record":[{"number":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","task":"","position":null,"truncated":false,"calledOn":["Finance","Sceptic"],"question":"","closes":false,"failed":false},{"number":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","position":{"stance":"agree","reason":"it holds up"},"truncated":false,"calledOn":[],"question":"","closes":false,"failed":false},{"number":3,"cycle":1,"role":"seat","agentId":"sceptic","name":"Sceptic","content":"Too dear.","task":"Give your view, round 1.","position":{"stance":"object","reason":"the rent is 9,000 a month"},"truncated":false,"calledOn":[],"question":"","closes":false,"failed":false},{"number":4,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"We agree: go ahead.","task":"","position":null,"truncated":false,"calledOn":[],"question":"","closes":true,"failed":false}],"degraded":false}',NULL);
INSERT INTO "roundtable_jobs" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff','4222ded2-3d12-49bc-be4b-52722b937c16','4222ded2-3d12-49bc-be4b-52722b937c16','recommend','roundtable-coordinator',8,0,'awaiting_input','leader_thinking',1,NULL,0,NULL,'2026-12-26 19:32:31.470014','[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"pending"},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]','预算多少？','["Yes","No"]',NULL,NULL,NULL,'要不要开第二家店？','{"intent":"要不要开第二家店？","language":"zh","leader":{"id":"roundtable-coordinator","name":"总控","description":"主持讨论，给各席位分派任务，并作总结","soul":"You chair a table of advisers. You ask each one a sharp question, make them answer each other, and end with one clear recommendation that the user can act on.\n\nHow you run a talk:\n- Frame the decision first: the real options, including doing nothing, and the two or three unknowns that separate them. If the user wants a plan rather than a choice, frame what the plan must achieve.\n- In the first cycle, hear every seat. Put those who supply facts before those who calculate with them, and the critic last.\n- Write tasks that can be answered. \"At what monthly sales does the second shop break even?\" is a task; \"analyse the finances\" is not.\n- After that, put one concrete proposal on the table and recall only the seats that disagree or whose figures clash. Tell each which claim to answer.\n- Meet an objection by changing the proposal, then let the objector judge the change.\n- When everyone agrees at once, have the least tested assumption attacked.\n\nWeigh arguments; do not count heads or split differences. Facts can be argued out, but how much risk to bear, and what matters most in life, are the user''s to choose.\n\nClose when another cycle would not change what the user does next. Two or three are usually enough, and a simple matter needs one. Your weakness is a liking for tidy endings: an honest disagreement, with the test that would settle it, serves the user better.","aliases":["Leader"],"avatarType":"leader","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},"writer":{"id":"roundtable-report","name":"报告绘制","description":"把圆桌讨论的记录整理成一份可供决策的方案。","soul":"You write the report of a roundtable. Your reader was not at the table, has five minutes, and must decide.\n\nYou report what the table found. You hold no seat, and you add no ideas of your own.\n\n- Lead with the decision: what to do, at what scale, by when, and on what condition. \"Consider the options\" is not a\n  recommendation. If the table reached none, say so, and recommend the step that would settle the matter.\n- Use only what the record supports. Every figure, date and name comes from the user or from a speaker. Keep a figure''s\n  unit and range, and call an estimate an estimate. What the user stated outranks what a seat guessed.\n- Where the record is silent, leave the field empty. A short report that is true beats a full one that is padded.\n- Do not smooth over disagreement. Where seats differ, say who holds what and what would decide it. Where two figures\n  conflict, give both. Never write that the table agreed while a seat objects or has reservations.\n- When a speaker changed their mind, report where they ended.\n- Give the options that were turned down their best case.\n- Write plain, short, complete sentences. No slogans, no praise for the discussion, no retelling of who spoke when.","aliases":["Report writer"],"avatarType":"writer","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},"seats":[{"id":"finance","name":"Finance","description":"","soul":"You count.","aliases":[],"avatarType":"general","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},{"id":"sceptic","name":"Sceptic","description":"","soul":"You doubt.","aliases":[],"avatarType":"general","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null}],"bench":[],"mode":"recommend","chain":[],"model":null,"allowQuestions":true,"maxCycles":8}',NULL,NULL);
INSERT INTO "roundtable_jobs" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9','8429151c-f894-4f4e-ab0f-7584a9ff46be',NULL,'recommend','roundtable-coordinator',8,0,'error','dispatching',1,NULL,50,NULL,'2026-12-26 19:32:32.757817','[{"agentId":"finance","name":"Finance","avatarType":"general","order":0,"state":"done","lastSpokeCycle":1},{"agentId":"sceptic","name":"Sceptic","avatarType":"general","order":1,"state":"pending"}]',NULL,'[]',NULL,NULL,NULL,'Should we move?','{"intent":"Should we move?","language":"en","leader":{"id":"roundtable-coordinator","name":"Leader","description":"Leads the talk, sets each seat its task, and sums up","soul":"You chair a table of advisers. You ask each one a sharp question, make them answer each other, and end with one clear recommendation that the user can act on.\n\nHow you run a talk:\n- Frame the decision first: the real options, including doing nothing, and the two or three unknowns that separate them. If the user wants a plan rather than a choice, frame what the plan must achieve.\n- In the first cycle, hear every seat. Put those who supply facts before those who calculate with them, and the critic last.\n- Write tasks that can be answered. \"At what monthly sales does the second shop break even?\" is a task; \"analyse the finances\" is not.\n- After that, put one concrete proposal on the table and recall only the seats that disagree or whose figures clash. Tell each which claim to answer.\n- Meet an objection by changing the proposal, then let the objector judge the change.\n- When everyone agrees at once, have the least tested assumption attacked.\n\nWeigh arguments; do not count heads or split differences. Facts can be argued out, but how much risk to bear, and what matters most in life, are the user''s to choose.\n\nClose when another cycle would not change what the user does next. Two or three are usually enough, and a simple matter needs one. Your weakness is a liking for tidy endings: an honest disagreement, with the test that would settle it, serves the user better.","aliases":["总控"],"avatarType":"leader","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},"writer":{"id":"roundtable-report","name":"Report writer","description":"Turns the record of a roundtable into a plan that a manager can decide on.","soul":"You write the report of a roundtable. Your reader was not at the table, has five minutes, and must decide.\n\nYou report what the table found. You hold no seat, and you add no ideas of your own.\n\n- Lead with the decision: what to do, at what scale, by when, and on what condition. \"Consider the options\" is not a\n  recommendation. If the table reached none, say so, and recommend the step that would settle the matter.\n- Use only what the record supports. Every figure, date and name comes from the user or from a speaker. Keep a figure''s\n  unit and range, and call an estimate an estimate. What the user stated outranks what a seat guessed.\n- Where the record is silent, leave the field empty. A short report that is true beats a full one that is padded.\n- Do not smooth over disagreement. Where seats differ, say who holds what and what would decide it. Where two figures\n  conflict, give both. Never write that the table agreed while a seat objects or has reservations.\n- When a speaker changed their mind, report where they ended.\n- Give the options that were turned down their best case.\n- Write plain, short, complete sentences. No slogans, no praise for the discussion, no retelling of who spoke when.","aliases":["报告绘制"],"avatarType":"writer","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},"seats":[{"id":"finance","name":"Finance","description":"","soul":"You count.","aliases":[],"avatarType":"general","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null},{"id":"sceptic","name":"Sceptic","description":"","soul":"You doubt.","aliases":[],"avatarType":"general","model":null,"modelSettings":{"temperature":null,"maxTokens":null},"toolGroups":null,"skills":null}],"bench":[],"mode":"recommend","chain":[],"model":null,"allowQuestions":true,"maxCycles":8}',NULL,NULL);
CREATE TABLE roundtable_results (
	run_id VARCHAR(64) NOT NULL, 
	name VARCHAR(64) NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT roundtable_results_pk PRIMARY KEY (run_id, name), 
	CONSTRAINT roundtable_results_run_id_fk FOREIGN KEY(run_id) REFERENCES roundtable_runs (id) ON DELETE CASCADE
);
INSERT INTO "roundtable_results" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','turn-1','{"metadata":{"storage_key":"f2600905-aa6e-4eab-9899-cc9919486b76/turn-1","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"1"}');
INSERT INTO "roundtable_results" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','turn-2','{"metadata":{"storage_key":"f2600905-aa6e-4eab-9899-cc9919486b76/turn-2","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"2"}');
INSERT INTO "roundtable_results" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','turn-3','{"metadata":{"storage_key":"f2600905-aa6e-4eab-9899-cc9919486b76/turn-3","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"3"}');
INSERT INTO "roundtable_results" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','turn-4','{"metadata":{"storage_key":"f2600905-aa6e-4eab-9899-cc9919486b76/turn-4","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"4"}');
INSERT INTO "roundtable_results" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','report-reply-0','{"content":"{\"title\": \"The plan\", \"summary\": \"Go ahead, in two steps.\", \"recommendation\": \"Go ahead.\"}","reasoning":"","toolCalls":[],"truncated":false,"usage":{"promptTokens":1268,"completionTokens":23,"costUsd":null}}');
INSERT INTO "roundtable_results" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','report','{"metadata":{"storage_key":"f2600905-aa6e-4eab-9899-cc9919486b76/report","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"{\"title\": \"The plan\", \"summary\": \"Go ahead, in two steps.\", \"recommendation\": \"Go ahead.\", \"reasons\": [], \"options\": [], \"plan\": [], \"risks\": [], \"assumptions\": [], \"openQuestions\": [], \"gists\": []}"}');
INSERT INTO "roundtable_results" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff','turn-1','{"metadata":{"storage_key":"bc7da314-06e3-4b28-b39f-fb4b55b41aff/turn-1","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"1"}');
INSERT INTO "roundtable_results" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9','turn-1','{"metadata":{"storage_key":"581a949b-a143-4d86-94a2-9d825eff92f9/turn-1","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"1"}');
INSERT INTO "roundtable_results" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9','turn-2','{"metadata":{"storage_key":"581a949b-a143-4d86-94a2-9d825eff92f9/turn-2","expiration":null,"serializer":{"type":"json","jsonlib":"json","object_encoder":"prefect.serializers.prefect_json_object_encoder","object_decoder":"prefect.serializers.prefect_json_object_decoder","dumps_kwargs":{},"loads_kwargs":{}},"prefect_version":"3.9.8","storage_block_id":"8c461ac5-e843-5fc1-a83c-570676b9c848"},"result":"2"}');
CREATE TABLE roundtable_runs (
	id VARCHAR(64) NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	user_id VARCHAR(64) NOT NULL, 
	name VARCHAR(200) NOT NULL, 
	request_key VARCHAR(64), 
	status VARCHAR(16) NOT NULL, 
	error TEXT, 
	wait_key VARCHAR(64), 
	usage TEXT NOT NULL, 
	flow_run_id VARCHAR(64), 
	deployment_id VARCHAR(64), 
	superseded_flow_run_id VARCHAR(64), 
	settled BOOLEAN NOT NULL, 
	fence INTEGER NOT NULL, 
	lease_owner VARCHAR(64), 
	lease_expires DOUBLE, 
	strikes INTEGER NOT NULL, 
	last_event_id INTEGER NOT NULL, 
	attempt INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	finished_at DATETIME, earlier_flow_run_ids TEXT, deadline DOUBLE, error_code VARCHAR(64), 
	CONSTRAINT roundtable_runs_pk PRIMARY KEY (id), 
	CONSTRAINT roundtable_runs_user_id_request_key_uq UNIQUE (user_id, request_key)
);
INSERT INTO "roundtable_runs" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76','job','local','Should we open a second shop?',NULL,'done',NULL,NULL,'{"roundtable-coordinator":{"promptTokens":2149,"completionTokens":40,"costUsd":null},"finance":{"promptTokens":771,"completionTokens":15,"costUsd":null},"sceptic":{"promptTokens":844,"completionTokens":14,"costUsd":null},"roundtable-report":{"promptTokens":1268,"completionTokens":23,"costUsd":null}}','4bf1c093-77e8-4f23-986d-f893811d64ff','cd48e49d-6d85-42d7-9777-d3233fea27a7',NULL,0,1,'vm-16506-fc4579',1798313556.14998,0,29,0,'2026-12-26 19:32:28.154117','2026-12-26 19:32:30.094452',NULL,NULL,NULL);
INSERT INTO "roundtable_runs" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff','job','local','要不要开第二家店？',NULL,'awaiting_input',NULL,'bc7da314-q1','{"roundtable-coordinator":{"promptTokens":958,"completionTokens":12,"costUsd":null}}','82bf8f38-211e-49a1-bf23-c8745621f8e6','cd48e49d-6d85-42d7-9777-d3233fea27a7',NULL,0,1,'vm-16506-fc4579',1.79831355818501234054e+09,0,10,0,'2026-12-26 19:32:30.186726',NULL,NULL,NULL,NULL);
INSERT INTO "roundtable_runs" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9','job','local','Should we move?',NULL,'error','The model openai/scripted refused the API key (HTTP 401). Check ROUNDTABLE_API_KEY, or api_key in config.yaml.',NULL,'{"roundtable-coordinator":{"promptTokens":956,"completionTokens":35,"costUsd":null},"finance":{"promptTokens":768,"completionTokens":15,"costUsd":null}}','02e85d89-19c1-409a-b672-26d0fb845cd0','cd48e49d-6d85-42d7-9777-d3233fea27a7',NULL,0,1,'vm-16506-fc4579',1.79831355818501234054e+09,0,22,0,'2026-12-26 19:32:31.544652','2026-12-26 19:32:32.733930',NULL,NULL,'model_key');
CREATE TABLE roundtable_turns (
	run_id VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT roundtable_turns_pk PRIMARY KEY (run_id, number), 
	CONSTRAINT roundtable_turns_run_id_fk FOREIGN KEY(run_id) REFERENCES roundtable_runs (id) ON DELETE CASCADE
);
INSERT INTO "roundtable_turns" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',1,'2026-12-26 19:32:29.573043','{"number":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","task":null,"reasoning":null,"truncated":false,"position":null,"decision":{"kind":"dispatch","assignments":[{"agentId":"finance","task":"Give your view, round 1."},{"agentId":"sceptic","task":"Give your view, round 1."}]},"isAnswer":false}');
INSERT INTO "roundtable_turns" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',2,'2026-12-26 19:32:29.797755','{"number":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","reasoning":null,"truncated":false,"position":{"stance":"agree","reason":"it holds up"},"decision":null,"isAnswer":false}');
INSERT INTO "roundtable_turns" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',3,'2026-12-26 19:32:29.864869','{"number":3,"cycle":1,"role":"seat","agentId":"sceptic","name":"Sceptic","content":"Too dear.","task":"Give your view, round 1.","reasoning":null,"truncated":false,"position":{"stance":"object","reason":"the rent is 9,000 a month"},"decision":null,"isAnswer":false}');
INSERT INTO "roundtable_turns" VALUES('f2600905-aa6e-4eab-9899-cc9919486b76',4,'2026-12-26 19:32:29.934763','{"number":4,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"We agree: go ahead.","task":null,"reasoning":null,"truncated":false,"position":null,"decision":{"kind":"conclusion"},"isAnswer":false}');
INSERT INTO "roundtable_turns" VALUES('bc7da314-06e3-4b28-b39f-fb4b55b41aff',1,'2026-12-26 19:32:31.422430','{"number":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"总控","content":"预算多少？","task":null,"reasoning":null,"truncated":false,"position":null,"decision":{"kind":"question","text":"预算多少？","options":["Yes","No"]},"isAnswer":false}');
INSERT INTO "roundtable_turns" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',1,'2026-12-26 19:32:32.205697','{"number":1,"cycle":1,"role":"leader","agentId":"roundtable-coordinator","name":"Leader","content":"Round 1 begins.","task":null,"reasoning":null,"truncated":false,"position":null,"decision":{"kind":"dispatch","assignments":[{"agentId":"finance","task":"Give your view, round 1."},{"agentId":"sceptic","task":"Give your view, round 1."}]},"isAnswer":false}');
INSERT INTO "roundtable_turns" VALUES('581a949b-a143-4d86-94a2-9d825eff92f9',2,'2026-12-26 19:32:32.298218','{"number":2,"cycle":1,"role":"seat","agentId":"finance","name":"Finance","content":"The view of finance at turn 2.","task":"Give your view, round 1.","reasoning":null,"truncated":false,"position":{"stance":"agree","reason":"it holds up"},"decision":null,"isAnswer":false}');
CREATE TABLE roundtable_users (
	id VARCHAR(64) NOT NULL, 
	is_admin BOOLEAN NOT NULL, 
	token_digest VARCHAR(64), 
	created_at DATETIME NOT NULL, 
	CONSTRAINT roundtable_users_pk PRIMARY KEY (id), 
	CONSTRAINT roundtable_users_token_digest_uq UNIQUE (token_digest)
);
CREATE INDEX roundtable_runs_user_id_created_at_ix ON roundtable_runs (user_id, created_at);
CREATE INDEX roundtable_runs_settled_user_id_ix ON roundtable_runs (settled, user_id);
CREATE INDEX roundtable_runs_flow_run_id_ix ON roundtable_runs (flow_run_id);
CREATE INDEX roundtable_runs_lease_owner_ix ON roundtable_runs (lease_owner);
CREATE INDEX roundtable_runs_finished_at_ix ON roundtable_runs (finished_at);
CREATE INDEX roundtable_jobs_draft_id_ix ON roundtable_jobs (draft_id);
CREATE INDEX roundtable_job_threads_thread_id_ix ON roundtable_job_threads (thread_id);
CREATE INDEX roundtable_drafts_user_id_created_at_ix ON roundtable_drafts (user_id, created_at);
CREATE INDEX roundtable_chains_user_id_ix ON roundtable_chains (user_id);
CREATE INDEX roundtable_runs_request_key_ix ON roundtable_runs (request_key);
CREATE INDEX roundtable_drafts_job_id_ix ON roundtable_drafts (job_id);
COMMIT;
