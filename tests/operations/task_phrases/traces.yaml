# A model wrote these.
traces:
  get_trace: [show the spans of the last send, what is the trace id of that run]
  export_traces: [push the last run to jaeger, send spans to our otel collector, get these requests into honeycomb]
