# A model wrote these.
test runs:
  flow_runs: [what were the variables after each step of the flow]
  flow_data_run: [run this flow for every row of the csv]
  flow_env_matrix: [run the flow in dev and staging side by side]
  flow_scale_result: [which rows of the data run failed]
  flow_timeline: [what is the critical path of this flow]
  test_history: [how has this test done over time]
  flaky_tests: [which tests fail intermittently]
