# Introduces stackchan-bridge to a homeserver. Keep it secret: its tokens control every puppet.
# Synapse: list a copy under app_service_config_files in homeserver.yaml, and restart.
id: stackchan-bridge

# Where the homeserver reaches the appservice.
url: "http://127.0.0.1:23839"

# The appservice shows as_token to the homeserver, and the homeserver shows hs_token to the appservice.
as_token: "57c1e0ae6076216ca0af3a28787058fbec6933c0f33ed8b8f13d22a74c6f1685"
hs_token: "b309957d2bd687a6b2290b59be1c0bed2c2618a39553166d9416f27252a12a11"

# Never joins a room. Each venue has a host user of its own, in the namespace below.
sender_localpart: stackchan-bridge

# With the usual limit, a robot could say one line in five seconds.
rate_limited: false

# Lets the appservice make and remove its users' devices. Tuwunel needs it.
io.element.msc4190: true

namespaces:
  users:
    - exclusive: true
      regex: '^@_stackchan_.*:localhost:23843$'
  aliases:
    - exclusive: true
      regex: '^#_stackchan_.*:localhost:23843$'
  rooms: []
