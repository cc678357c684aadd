# A model wrote these.
capture:
  debugger_capture:
    - start a proxy to see what my script sends
    - stop capturing traffic
  debugger_exchanges:
    - list the calls that the proxy intercepted
    - search the captured traffic for a word
  debugger_exchange:
    - show the headers and body of one captured exchange
  debugger_session:
    - save the captured traffic as a har file
    - clear the captured traffic
  debugger_rules:
    - make the proxy answer 503 for one url
    - simulate being offline for my program
    - rewrite a header in intercepted traffic
  debugger_stats:
    - which hosts are slowest in the captured traffic
  debugger_save_to_collection:
    - turn captured traffic into a collection
  flow_from_exchanges:
    - record a flow from a har file
    - turn the captured browser session into a test
