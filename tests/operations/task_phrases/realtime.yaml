# A model wrote these.
realtime:
  realtime_exchange:
    - send a message over the websocket and show the reply
    - listen to this mqtt topic for a few seconds
    - produce a record to the kafka orders topic
    - emit a socket.io event and wait for the acknowledgement
    - read the first events of a server-sent event stream
    - what is being published on the broker
