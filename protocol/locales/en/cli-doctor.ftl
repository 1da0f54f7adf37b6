## What is checked

cli-doctor-configuration = configuration
cli-doctor-folder = folder
cli-doctor-data = data
cli-doctor-keys = keys
cli-doctor-charter = charter
cli-doctor-services = services
cli-doctor-robots-to-gateway = robots → gateway
cli-doctor-gateway-to-agent = gateway → { $address }
cli-doctor-gateway-to-appservice = gateway → appservice
cli-doctor-ghost = ghost { $name }
cli-doctor-voice = voice { $name }
cli-doctor-transcription = transcription
cli-doctor-registration = registration
cli-doctor-robot = robot { $name }
cli-doctor-link = link
cli-doctor-running-bridge = the running bridge
cli-doctor-room-of = room of { $id }
cli-doctor-room = room { $room }

## What is found

cli-doctor-failed = { $count } of these checks failed
cli-doctor-in-order = Everything that was checked is in order.
cli-doctor-unwritable = nothing can be written there ({ $why }); run as the user who owns it
cli-doctor-writable = it can be written to
cli-doctor-no-voices = none, which only factory robots need
cli-doctor-offer = ghosts: { $ghosts }; voices: { $voices }
cli-doctor-whole = { $path } is whole
cli-doctor-whole-in-use = { $path } is whole, as the running venue reads it
cli-doctor-keys-sound = the files of { $count } devices are sound
cli-doctor-card-in-order = its card is in order
cli-doctor-answered = it answered in { $seconds } s
cli-doctor-token-taken = it takes this venue's token
cli-doctor-connecting = it is still connecting; try again
cli-doctor-link-up = up, with { $count } messages waiting
cli-doctor-not-in-room = not in it yet; try again
cli-doctor-no-room = it has no room yet; see above
cli-doctor-port-free = no gateway runs in this folder; `serve` can listen on { $address }
cli-doctor-port-taken = no gateway runs in this folder, and { $address } is no use ({ $why }); change gateway.listen
cli-doctor-none-connected = the gateway runs, with 0 connected; if one should be, check its address, the firewall, and the router's client isolation
cli-doctor-connected = the gateway runs, with { $connected } connected
cli-doctor-connected-and-pending = the gateway runs, with { $connected } connected, and { $pending } waiting for `robots approve`
cli-doctor-through-flag = through --link
cli-doctor-no-matrix = not set up; `login` or `init` adds it
cli-doctor-through-appservice = through this folder's appservice
cli-doctor-through-account = through the account { $user }
cli-doctor-through-setting = through gateway.link
