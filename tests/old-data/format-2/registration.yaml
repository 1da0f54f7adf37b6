# Introduces stackchan-bridge to a homeserver. Keep it secret: its tokens control every puppet.
# Synapse: list a copy under app_service_config_files in homeserver.yaml, and restart.
id: stackchan-bridge

# Where the homeserver reaches the appservice.
url: "http://127.0.0.1:28123"

# The appservice shows as_token to the homeserver, and the homeserver shows hs_token to the appservice.
as_token: "ac91675ea090e347eb8a88ba5848cf39713b515b9dc8f3903fd21e5110692b6a"
hs_token: "c0c23d8f1f90440129596caeee824df2b8a4ae44459274df06ab7ff79dee18ea"

# Never joins a room. Each venue has a host user of its own, in the namespace below.
sender_localpart: stackchan-bridge

# With the usual limit, a robot could say one line in five seconds.
rate_limited: false

# Lets the appservice make and remove its users' devices. Tuwunel needs it.
io.element.msc4190: true

namespaces:
  users:
    - exclusive: true
      regex: '^@_stackchan_.*:localhost:28127$'
  aliases:
    - exclusive: true
      regex: '^#_stackchan_.*:localhost:28127$'
  rooms: []
