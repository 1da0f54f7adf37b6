# An example. `stackchan-bridge init` writes this file with your server's name and fresh tokens,
# and the program refuses to run with the placeholders below.

# Introduces stackchan-bridge to a homeserver. Keep it secret: its tokens control every puppet.
# Synapse: list a copy under app_service_config_files in homeserver.yaml, and restart.
id: stackchan-bridge

# Where the homeserver reaches the appservice.
url: "http://127.0.0.1:8781"

# The appservice shows as_token to the homeserver, and the homeserver shows hs_token to the appservice.
as_token: "REPLACE_ME_AS_TOKEN"
hs_token: "REPLACE_ME_HS_TOKEN"

# Never joins a room. Each venue has a host user of its own, in the namespace below.
sender_localpart: stackchan-bridge

# With the usual limit, a robot could say one line in five seconds.
rate_limited: false

# Lets the appservice make and remove its users' devices. Tuwunel needs it.
io.element.msc4190: true

namespaces:
  users:
    - exclusive: true
      regex: '^@_stackchan_.*:example\.org$'
  aliases:
    - exclusive: true
      regex: '^#_stackchan_.*:example\.org$'
  rooms: []
