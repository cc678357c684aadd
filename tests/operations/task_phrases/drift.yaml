# A model wrote these.
drift:
  drift_events:
    - has the provider changed its responses without telling us
    - which upstream incidents were recorded
    - did a field disappear from a third party api
  replay_ci: [gate this har file against the baselines, fail the build if recorded traffic drifted]
  reproduce: [make that recorded outage happen again locally, turn the incident into a scenario]
