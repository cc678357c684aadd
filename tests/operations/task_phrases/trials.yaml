# A model wrote these.
trials:
  api_fuzz: [throw random and invalid input at my local server, find boundary values that crash the api]
  get_fuzz_report: [what did the last fuzzing find]
  save_fuzz_finding: [keep the case that the fuzzer found as a regression test]
  access_matrix: [check that each role can only call its own endpoints, can an anonymous user reach the admin routes]
  set_access_rule: [record that only admins may call this endpoint]
  get_access_report: [show the saved access rules]
