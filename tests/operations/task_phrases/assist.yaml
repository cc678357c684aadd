# A model wrote these.
assist:
  ai_list_tasks: [what can the ai assistant do]
  ai_run_task: [have my model explain this response, let the assistant suggest assertions]
  flow_generate: [propose an integration flow with ai]
  ai_triage_run: [find the root cause of these failures, group the failures of the run]
  ai_analyze_flaky: [why is this test flaky]
  ai_proposals: [show the pending ai suggestions]
  ai_apply_proposal: [accept the suggested fix]
  ai_attempt_fix: [try the fix several times to see if it is stable]
  ai_undo_proposal: [revert the applied proposal]
