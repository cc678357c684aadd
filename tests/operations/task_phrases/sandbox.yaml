# A model wrote these.
sandbox:
  scenario_list:
    - which failure scenarios can I simulate for this api
    - why does the decline scenario not bind
  scenario_check:
    - run my scenario file on a throwaway sandbox
  set_mode:
    - put the sandbox into an outage scenario for my tests
  clear_mode:
    - take the sandbox out of its mode
  mode_verify:
    - prove that my client backs off when it is rate limited
    - verify what my code sent to the sandbox
  arm_fault:
    - make the fake server return 500 twice
    - inject latency into a route of the sandbox
  clear_faults:
    - remove the faults that I injected
  get_requests:
    - what did my application send to the sandbox
  emit_webhook:
    - fire a signed webhook event at my handler
