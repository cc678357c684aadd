# A model wrote these along with the tools.
flow_edits:
  flow_graph: [draw the checkout flow as a diagram]
  read_test_file: [show me the yaml of that test file]
  flow_add_step: [put a delay step into the order flow]
  flow_connect: [make the read step wait for the create step]
  flow_disconnect: [these two steps should no longer be linked]
  flow_update_step: [change the url of one step in my flow]
  flow_remove_step: [take the logging step out of the flow]
  flow_annotate: [leave a sticky note on the canvas]
  flow_set_output: [have the flow return the order id]
  write_test_file: [write a new yaml test for signing up]
  save_test: [turn this request into a test file]
  move_test_file: [move that test file into the billing folder]
