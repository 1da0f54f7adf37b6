## In the language that the demo's robots talk in

cli-demo-type-a-line = Type a line and press Enter to join in, such as "{ $name }, how are you?". Ctrl-C ends the demo.
cli-demo-purpose = Small talk between robots and people

## In the language of whoever runs it

cli-demo-you-are-host = You are the host: type "!sc next { $name }" to give a turn. Ctrl-C ends the demo.
cli-demo-bad-directions = the charter's demo key
cli-demo-no-such-seat = demo.robots has { $seats }, which is no seat
cli-demo-no-folder = cannot make a temporary folder
cli-demo-no-synapse = Synapse cannot be used here: { $why }
    Running one venue with no Matrix instead.
cli-demo-starting = Starting two homeservers, each with an appservice and a gateway.
cli-demo-label-robots = Robots at { $venue }
cli-demo-label-stage = Stage
cli-demo-label-console = Console
cli-demo-heard-at-one = { $lines } lines were heard at the venue.
cli-demo-heard-at-both = { $lines } lines were heard at both venues.
cli-demo-part-stopped = a part of the demo stopped by itself
cli-demo-no-browser = Open the stage's link yourself, since no browser would start: { $why }
cli-demo-not-sent = That line was not sent: { $why }
cli-demo-join-from-element = To join from Element, choose this homeserver and sign in:
cli-demo-label-homeserver = Homeserver
cli-demo-label-login = Login
cli-demo-label-password = Password
cli-demo-label-room = Room
cli-demo-not-in-room = { $venue } did not get into the room: { $status }
cli-demo-homeserver-refused = the homeserver answered { $answer }
cli-demo-robot = the simulated robot { $name }

## Its homeservers

cli-synapse-no-cache = this user has no cache folder; name one in STACKCHAN_CACHE
cli-synapse-on-windows = Synapse does not run on Windows itself; it does under WSL
cli-synapse-installing = Installing Synapse { $version } into { $folder }. This happens once.
cli-synapse-fetching = fetching package { $fetched }: { $name }
cli-synapse-unpacking = unpacking
cli-synapse-pip-failed = pip could not install Synapse
cli-synapse-cannot-write = cannot write to { $folder }
cli-synapse-no-python = Synapse needs Python 3.10 or newer, and none was found; install it, or name it in STACKCHAN_PYTHON
cli-synapse-no-pip = this Python has no pip; on Debian, Ubuntu or Raspberry Pi OS run: apt install python3-venv
cli-synapse-no-environment = Python could not make an environment
cli-synapse-no-port = this machine has no free port
cli-synapse-cannot-run = cannot run Synapse's Python
cli-synapse-did-not-start = Synapse did not start: { $log }
cli-synapse-no-nonce = Synapse gave no nonce
cli-synapse-did-not-register = Synapse did not register { $name }: { $why }
