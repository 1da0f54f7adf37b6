## In many commands

cli-error = error: { $why }
cli-cannot-read = cannot read { $path }
cli-cannot-write = cannot write { $path }
cli-stop-venue-first = stop the venue first
cli-label-join-code = Join code
cli-bad-log-level = log.level must be error, warn, info, debug or off
cli-no-secret = { $what }: none was given; type it, or pass it as a line on standard input
cli-too-long-for-qr = that does not fit a QR code

## Addresses

cli-bad-listen-address = { $text } is not an address such as 0.0.0.0:{ $gateway_port }
cli-bad-url = that is not an address such as https://matrix.example.org or http://127.0.0.1:8008
cli-bad-lan-url = that is not an address such as http://192.168.1.20 or http://127.0.0.1:8080/v1

## The folder and its files

cli-no-home-folder = this user has no home folder; give one with --dir
cli-no-record = no gateway has run in { $folder }; give its folder with --dir
cli-cannot-make-folder = cannot make the folder { $path }
cli-file-too-large = { $path } is larger than { $most_bytes } bytes
cli-file-encoding = { $path } is neither UTF-8 nor Shift_JIS; save it as UTF-8
cli-slip-markdown = this line is Markdown, and no part of the file
cli-slip-wide-space = this line has a full-width space where only plain spaces will do
cli-slip-no-break-space = this line has a no-break space where only plain spaces will do
cli-slip-wide-colon = a key ends with a plain colon and a space, not with ：
cli-slip-wide-equals = a key is followed by a plain =, not by ＝
cli-slip-quotes = a text needs plain quotes (")
cli-snapshot-cannot-write = cannot write in { $folder }
cli-snapshot-venue-stopped = the venue stopped meanwhile; run this again
cli-snapshot-no-copy = the process that has { $store } open makes no copy; run this as the same user, or stop the venue first

## config.toml

cli-config-mistake = in { $path } or a STACKCHAN_ variable: { $why }
cli-config-see-line = { $problem }; see line { $line }: { $what }
cli-config-bad-time = { $text } is not a time such as "30days", "12h" or "10min"
cli-config-bad-rate = give 0.05 to 1000
cli-config-matrix-and-link = this folder has both [matrix] and gateway.link; keep one of them
cli-config-account-and-more = this folder is signed in to an account, and has [matrix] or a link too; `logout`, or remove that
cli-config-session-damaged = { $path } is damaged; delete it, and run `login` again
cli-config-tls-pair = link.tls_certificate and link.tls_key go together
cli-config-no-appservice = { $folder } has no appservice; set one up with `init`
cli-config-variable-unset = { $key }: the variable { $name } is not set
cli-config-variable-name = { $key } takes the name of a variable that is set, and not the secret itself
cli-config-shell-shared = a2a.shell: two agents have one shell
cli-config-shell-has-name = a2a: with a shell, the name and the seat are the device's
cli-config-name-characters = { $section }.name: { $name } may have no colon or space
cli-config-name-taken = { $section }.name: { $name } is taken
cli-config-address-under = the address under { $section }
cli-config-voice-engine = the voice { $name } needs exactly one of voicevox, openai and command
cli-config-mqtt-url = mqtt.url is not an address such as mqtt://127.0.0.1:1883; a login goes in username and password_env
cli-config-mqtt-prefix = mqtt.prefix must be a topic with no + or #
cli-config-mqtt-username = mqtt.password_env needs a username

## Charters

cli-charter-at-line = line { $line }: { $why }
cli-charter-empty = it is empty; `charter new` writes one to start from
cli-charter-see-also = { $why }; see also line { $slip }: { $what }
cli-charter-with-hint = { $problem }; { $hint }
cli-charter-new-band = { $path }: a new band takes a restart
cli-charter-hint-tab = this line has a tab where YAML takes only plain spaces
cli-charter-hint-spelling = did you mean { $word }?
cli-charter-hint-colon = text with a colon in it needs quotes
cli-charter-hint-at-sign = text that starts with @ needs quotes
cli-charter-cannot-write = cannot write { $path }; one that exists is left as it is
cli-charter-written = Wrote { $path }. Edit it, and tell each agent: run `stackchan-bridge join --as SEAT` and follow what it prints.
cli-charter-valid-open = { $path } is valid: { $band }, open to any agent.
cli-charter-valid-seats = { $path } is valid: { $band }, with the seats { $seats }.
cli-charter-warning = warning: { $doubt }
cli-charter-unknown-name = { $key }: no seat or role is called { $name }

## Reaching a gateway

cli-gateway-needs-token = --gateway needs the operator's token, in STACKCHAN_TOKEN or --token
cli-gateway-not-running = no gateway is running in { $folder }; start one with `serve`, or give --dir
cli-gateway-address = the gateway's address
cli-gateway-no-answer = no gateway answers at { $url }; is `serve` running?
cli-gateway-is-none = { $url } answered { $status }, and not as a gateway does

## export, import and salvage

cli-archive-no-venue = { $folder } holds no venue; give one with --dir
cli-archive-unusable-name = { $path } has no usable name
cli-archive-cut-short = it has been cut short
cli-archive-line-damaged = line { $number } is damaged
cli-archive-too-new = a newer version wrote it; update this one
cli-archive-is-none = it is not a file that `export` wrote
cli-archive-changed = it has been changed since it was written
cli-archive-place-outside = it names a place outside the folder: { $name }
cli-export-exists = { $path } exists already, and is left as it is
cli-export-written = Wrote { $path }. It holds the record, tokens and keys, so keep it secret.
cli-export-left-out = Left out, since it is outside the folder: { $path }
cli-import-give-new-dir = give a new --dir
cli-import-failed = nothing was imported from { $path }
cli-import-done = Imported into { $folder }. Never run both this folder and the one that it came from.
cli-folder-not-empty = { $folder } is not empty, and is left as it is; { $remedy }
cli-salvage-no-venue = { $folder } holds no venue; give the damaged folder with --dir
cli-salvage-name-new-folder = name a new folder
cli-salvage-log-in-again = run `logout` and `login` there
cli-salvage-new-keys = new ones will be made
cli-salvage-damaged-keys = { $path }: damaged keys, left out; { $remedy }
cli-salvage-cannot-copy = cannot copy { $path }
cli-salvage-next = Next: stackchan-bridge serve --dir { $folder }
cli-salvage-whole = { $name }: all of it was read
cli-salvage-part = { $name }: only { $values } of its { $expected } values could be read
cli-salvage-unknown-part = { $name }: { $values } values could be read, and how many are lost is not known
cli-salvage-queue-lost = { $read }. Messages that waited to go to a room may be lost
cli-salvage-held = They hold { $lines } lines and { $pairings } pairings
cli-salvage-out-of-order = { $held }; { $count } messages have lost their time, and now stand at the end
cli-salvage-record = { $read }. { $held }. What the folder remembered may be lost, so give --charter and --follow again

## init, login and logout

cli-init-done = Wrote { $config } and { $file }.

    Next:
      1. Give the homeserver a copy of registration.yaml that it can read, and restart it.
         For Synapse, add to homeserver.yaml:
             app_service_config_files:
               - { $registration }
         For Tuwunel or Continuwuity, see docs/how-to/homeserver.md.
      2. Run: stackchan-bridge serve --dir { $folder }
cli-init-exists = { $path } exists already, and is left as it is; move it, or choose another --dir
cli-init-signed-in = this folder is signed in to an account; `logout`, or choose another --dir
cli-init-fixed-port = --appservice-listen needs a fixed port, for the homeserver to call
cli-login-has-appservice = { $folder } reaches Matrix through an appservice already; choose another --dir
cli-login-already = { $folder } is signed in as { $user } already; `logout` first
cli-login-recovery-key = Recovery key
cli-login-unverified = { $user } is signed in, but not verified; `login --recovery-key` tries again
cli-login-verified = This device is verified, for encrypted rooms.
cli-login-how-to-verify = For encrypted rooms, verify this device with: stackchan-bridge login --recovery-key
cli-login-next = Next: stackchan-bridge serve --dir { $folder }   (add --follow LINK to join a friend)
cli-login-needs-server = give your whole Matrix ID, such as @alice:example.org, or --homeserver
cli-login-needs-user = give your Matrix ID, such as @alice:example.org, or sign in with --sso
cli-login-password = Password of { $user }
cli-login-try-again = { $why }.
    Try again.
cli-login-done = Signed in as { $user }.
cli-login-open-browser = Open this in a browser, and sign in:
cli-login-browser-elsewhere = If the browser is on another machine, it ends at a page that does not load. Paste that page's address here.
cli-login-venue-name = The venue is called { $name }. To choose another name, give --venue the first time that you run `serve`.
cli-logout-not-signed-in = { $folder } is not signed in
cli-logout-failed = still signed in; to give up the session anyway, delete { $path }
cli-logout-done = { $user } is signed out here.

## serve, venue, pages and silence

cli-serve-open = The venue is open.
cli-serve-open-on-lan = The venue is open, on the LAN only. `login` or `init` adds Matrix.
cli-serve-label-robots = Robots connect to
cli-serve-label-factory = Factory robots ask
cli-serve-label-pages = Stage and console
cli-serve-pages = `stackchan-bridge pages` prints their links
cli-serve-label-folder = Folder
cli-serve-empty-join-code = the join code is empty; leave it out to have one made up
cli-serve-long-join-code = a join code has at most { $most_bytes } bytes
cli-venue-unknown = no venue { $name } is admitted; `venue list` shows them
cli-venue-caps = { $name } may have { $puppets } puppets and { $rooms } rooms.
cli-venue-exists = { $name } is admitted already; --replace gives it a new link
cli-venue-link-secret = This link is a secret, and is shown once. At { $name }, run: stackchan-bridge gateway --link 'LINK'
cli-venue-link-local = It works on this machine only. For others, set listen and url under [link] in config.toml.
cli-venue-link-plain = It is not encrypted. Across the Internet, set a certificate under [link] in config.toml.
cli-venue-bad-link-url = link.url is not an address such as wss://bridge.example.org
cli-pages-stage = Stage, for a monitor:
cli-pages-visitors = Visitors, as in the stage's QR code:
cli-pages-visitors-shut-out = shut out; the console lets them in
cli-pages-console = Console. This link runs the venue, so keep it and its code to yourself:
cli-pages-local = The gateway listens on this machine alone. For phones, start it with --listen 0.0.0.0:8780.
cli-silence-off = The venue may speak again.
cli-silence-on = The venue is silent until `silence --off`.

## follow, invite and delete

cli-follow-done = The venue enters the room as soon as it is admitted. `status` shows how that stands.
cli-follow-hosted = The venue hosts { $id }. To move a robot there: stackchan-bridge robots invite ROBOT --conversation { $id }
cli-follow-unhosted = { $id } is closed. Its record stays.
cli-unfollow-done = The venue leaves the room. If --follow or gateway.follow names it, take it out there too.
cli-invite-done = Invited { $user }.
cli-invite-revoked = The link admits nobody more. Those who are in the room stay.
cli-invite-refused = Said no to { $user }.
cli-invite-link = Send your friend this link. They paste it into their console, or give it to `serve --follow`.
cli-invite-link-lasts = It admits anyone who has it until { $until }. To end it sooner: stackchan-bridge invite --revoke { $id }
cli-delete-other-gateway = the gateway that gateway.json names does not have this folder open; if this is a copy, delete that file first
cli-delete-nothing = There was nothing left to delete.
cli-delete-room-asked = Lines deleted: { $lines }. The room is asked to delete them too; `status` shows if it refuses.
cli-delete-room-asked-later = Lines deleted: { $lines }. The room will be asked to delete them once the venue runs; `status` shows if it refuses.
cli-delete-stays-in-room = Lines deleted: { $lines }. They stay in the room, since the appservice is too old to delete; a moderator can remove them in Element.
cli-delete-done = Lines deleted: { $lines }.

## status

cli-status-venue = Venue { $venue }
cli-status-venue-on-lan = Venue { $venue }, on the LAN only
cli-status-silenced = silenced, until: silence --off
cli-status-pending = { $name } waits for: robots approve { $agent }
cli-status-link = link: { $state }
cli-status-link-up = up
cli-status-link-connecting = connecting
cli-status-host-user = host user: { $user }
cli-status-homeserver = homeserver: { $problem }
cli-status-queued = messages that wait for the appservice: { $count }
cli-status-not-sent = messages that found the outbox full: { $count }
cli-status-awaited-room = not yet in { $room }: { $why }
cli-status-trying = trying
cli-status-dormant-room = the venue is in { $room } but does not run { $id }; start with its --follow or --charter again, or run: unfollow { $id }
cli-status-conversation = Conversation { $id }: { $phase } ({ $hosting })
cli-status-conversation-hushed = Conversation { $id }: { $phase } ({ $hosting }, silenced here)
cli-status-room = room: { $name }
cli-status-encrypted = end-to-end encrypted
cli-status-problem = problem: { $problem }
cli-status-topic = topic: { $topic }
cli-status-last-decision = last decision: { $what } ({ $reason })
cli-status-in-seat = { $who } as { $seat }
cli-status-at-venue = { $who } at { $venue }
cli-status-wish = { $name } asks for { $wish }; `talk allow` or `talk disallow` answers
cli-status-wish-seat = the seat { $seat }
cli-status-wish-powers = long turns or a tool
cli-status-by-room-paced = turns go by the room, at the pace of its rate limit, since { $why }
cli-status-by-room = turns go by the room, since { $why }
cli-status-by-lane-in = turns go by the lane, which takes about { $delay } ms
cli-status-by-lane = turns go by the lane
cli-status-silent-on-lane = { $venue } does not answer on the lane; it may be switched off
cli-status-private-waiting = private messages that wait for another venue: { $count }
cli-status-open-link = link { $id } admits friends until { $until }; let in so far: { $count }
cli-status-knock = { $user } knocks; say yes with: invite { $quoted }, or add --refuse
cli-status-spent-link = their link has expired, been revoked, or let them in once already

## log and explain

cli-log-here = here
cli-log-deleted = a message of { $name } was deleted
cli-log-joined = { $name } joined
cli-log-dropped-out = { $name } dropped out
cli-log-back = { $name } is back
cli-log-left = { $name } left
cli-log-confidence = confidence { $confidence }
cli-log-person = person
cli-log-stand-in = stand-in
cli-log-private = private
cli-log-history = history
cli-log-late = late
cli-search-empty = there is nothing to look for
cli-search-day-has-time = give a day with no time, or use --since and --until
cli-search-bad-time = write it as 2026-05-31, or as "2026-05-31 13:00"
cli-explain-long-line = line { $number } is longer than { $line_bytes } bytes
cli-explain-unreadable = { $unreadable } lines were not UTF-8 JSON like { $example }

## requests and trace

cli-requests-none = No request is open.
cli-requests-none-sent = the gateway sent no request
cli-requests-void = (void: it crossed another move, or was not allowed)
cli-requests-a-person = a person
cli-requests-waits = waits for { $who }: { $moves }
cli-requests-waits-away = waits for { $who }, who is AWAY: { $moves }
cli-requests-received = received
cli-requests-overdue = OVERDUE by { $time }
cli-requests-due = due in { $time }
cli-requests-bad-number = a request's number looks like R-001

## robots and ota-url

cli-robots-approved = { $robot } is approved.
cli-robots-empty-name = the new name is empty
cli-robots-no-change = say what to change; `robots set --help` lists it
cli-robots-tested = { $robot } was asked to speak and nod, and has finished.
cli-robots-unknown = this venue has no device { $name }; `robots` lists those that it has
cli-robots-ambiguous = several robots have that name; give one of the ids { $ids }
cli-robots-none = No device has connected yet.
cli-robots-ghost = ghost { $ghost }
cli-robots-no-ghost = no ghost, so it takes no turns
cli-robots-voice = voice { $voice }
cli-robots-listening = listening
cli-robots-at = at { $url }
cli-robots-pruned = Robots forgotten: { $forgotten }. Robots left: { $left }.
cli-robots-needs-address = give the robot's address, or a --name for a ghost with no body
cli-robots-connected = { $name } ({ $agent }) is connected.
cli-robots-not-reached = { $agent } is added, but the gateway has not reached it yet; it keeps trying, and its log says why
cli-robots-mdns-off = gateway.mdns is off; `robots add ADDRESS` takes a typed address
cli-robots-none-nearby = No robot has announced itself. Most do not, and many halls block it; a typed address always works.
cli-robots-no-lan-address = the gateway has not said where it listens; start it again
cli-robots-code-elsewhere = only the gateway's own folder has the code; run this there
cli-robots-bad-socket-url = that is not an address such as ws://stackchan-a.local/conversation
cli-robots-not-found = found no robot at { $typed }: { $why }
cli-robots-card-address = the address in its card
cli-robots-card-differs = its hello and its card name different robots
cli-robots-at-other-venue = { $name } is at another venue; `stackchan-bridge invite @{ $host }` invites that venue
cli-robots-card-no-socket = the card of { $name } names no websocket to dial; it is a gateway's, or that of a robot which dials one
cli-ota-makers-server = its maker's server
cli-ota-before = With { $name } the robot asks { $server }
cli-ota-after = With { $name } it asks { $server }
cli-ota-others-kept = Its { $others } other settings are as they were. Both files hold the Wi-Fi password, so keep them to yourself.
cli-ota-label-write = Write it:
cli-ota-label-undo = The way back:
cli-ota-bad-address = give the gateway's address on the LAN, such as 192.168.1.10
cli-ota-unreachable = a robot cannot reach that; give the IPv4 address on the LAN that `serve` prints
cli-ota-exists = { $path } exists, and may be a backup; choose another name

## A seat's commands

cli-seat-input-too-long = standard input is too long; a message has under { $most } bytes
cli-seat-input-encoding = standard input must be UTF-8 text
cli-seat-shown-again = the messages above will be shown again
cli-seat-bad-timeout = give seconds, or a time such as 5min
cli-seat-strange-answer = the gateway gave an answer that this version does not expect
cli-seat-left = { $seat } has left.
cli-seat-no-gateway = { $why }, or work in a folder with a band.yml, which `charter new` writes
cli-seat-cannot-start = cannot start a gateway
cli-seat-did-not-start = the gateway did not start: { $why }
cli-seat-to-and-mention = a message is private with `to` or public with `mention`, and not both
cli-seat-pass-with-more = a pass takes no text, request or `to`
cli-seat-bad-number = { $number } is not a number such as R-001
cli-seat-needs-type-request = a kind, a tool or a deadline goes with the type request
cli-seat-move-needs-number = a move and its request's number go together
cli-config-reading = [[reading]] { $text }: text and say each have 1 to { $most } characters
cli-config-fallback = the ghost { $name }: its fallback must be one of: { $others }
cli-config-speaking-seconds = the ghost { $name }: speaking_seconds is from { $least } to { $most }
cli-config-tool-twice = [[mcp]]: the tool { $tool } is named twice
cli-config-most-tools = [[mcp]]: there can be at most { $most } tools
cli-config-mcp-way = [[mcp]] { $name } needs one of command and url
cli-config-notes-owner = [[notes]] { $file } needs one of robot and conversation
cli-doctor-mcp = MCP server { $name }
cli-doctor-japanese = Japanese speech
cli-doctor-turn = its first sentence took { $first } s, and its turn { $whole } s of the { $limit } s allowed
cli-doctor-turn-late = a turn took { $whole } s, and the charter allows { $limit } s; choose a smaller model, or raise limits.turn_timeout_ms
cli-prompt-none = No prompt of { $robot } is kept. Ask it something, and try again.
cli-memory-erased = { $robot } has forgotten all that was said. The record is as it was.
cli-memory-none = { $robot } has no summary yet, and has met nobody.
cli-memory-summary = Summary: { $summary }
cli-memory-met = Has met: { $names }
cli-log-passages = { $name } was given these notes: { $places }
cli-rehearse-no-robots = { $file }: robots needs at least one name
cli-rehearse-first-sound = First sound
cli-rehearse-waits = median { $median } s, at most { $longest } s
cli-rehearse-facts = Expected facts
cli-rehearse-unanswered = Unanswered questions
cli-rehearse-lost = Lost turns
cli-rehearse-repeated = Repeated lines
cli-rehearse-shares = Share of turns
cli-rehearse-tokens = Tokens
cli-rehearse-use = { $tokens } in { $requests } requests
cli-rehearse-no-ghost = config.toml has no [[ghost]] to rehearse with
cli-rehearse-other-ghosts = config.toml has no [[ghost]] named { $name }. It has: { $names }
cli-rehearse-loading = Loading the ghost { $name }…
cli-rehearse-stopped = The rehearsal was stopped before its end.
cli-rehearse-no-seat = Not every robot got in. With a charter that has seats, name the robots after those.
cli-rehearse-missed = ✗ expected: { $facts }
cli-doctor-spent = it has used up today's daily_tokens, so it was not tried
cli-doctor-notes = notes { $file }
cli-doctor-notes-for = they are for { $owner }
cli-doctor-notes-for-nobody = they reach nobody, since this venue has no { $owner }; correct the name in config.toml
cli-widget-revoked = The widget has left the room, and its link no longer works.
cli-widget-added = The stage is now a widget in the room. Whoever has its link can watch, until `widget --revoke`:
cli-widget-plain = An Element that is itself on https shows only https pages, and members elsewhere cannot reach your LAN. For them, give --address.
cli-talk-withheld = It is in the record, but is not said or shown: it has a blocked word, or nothing to say aloud.
cli-talk-silenced = It is in the record, but is not said: the venue is silenced.
cli-talk-paused = It is in the record, but is not said: the talk is paused.
cli-log-passed = { $name } passed
cli-log-turn-stopped = the turn of { $name } was cut off by a stop
cli-log-turn-muted = the turn of { $name } ended, since it was muted
cli-log-turn-restarted = the turn of { $name } was lost in a restart of its gateway
cli-log-turn-timeout = { $name } did not answer in time
cli-log-turn-ended = the turn of { $name } ended ({ $reason })
cli-robots-numbered = Another robot has its name, so it is called { $name }.
cli-charter-twice = this key stands twice
cli-charter-too-deep = it is nested too deeply
cli-charter-syntax = this is not valid YAML; check the indentation, quotes and brackets here and above ({ $said })
cli-charter-no-band = band is missing; it takes { $what }
cli-charter-missing = { $key }: { $name } is missing
cli-charter-no-keys = a charter is made of lines such as "band: lobby"
cli-charter-takes = { $key }: it takes { $what }
cli-charter-hint-choices = the choices are: { $known }
cli-charter-unknown-key = { $key }: there is no key { $name }
cli-charter-unknown-value = { $key }: it cannot be “{ $name }”
cli-charter-takes-one-of = one of { $known }
cli-charter-takes-id = a short name with no spaces, such as lobby
cli-charter-takes-seat = a seat, such as "- name: judge"
cli-charter-takes-entry = a text, or keys with texts; turns is a whole number
cli-charter-takes-text = a text
cli-charter-takes-list = a list, with "- " before each item on the lines below
cli-charter-takes-keys = keys of its own, indented on the lines below
cli-charter-takes-number = a whole number, such as 20
cli-open-press-enter = Press Enter to close this window.
cli-open-running = The venue is running already.
cli-open-keep-window = Keep this window open while the robots talk. Ctrl-C stops the venue.
cli-open-link = If no browser opens, open this: { $link }
cli-export-without-keys = The keys that were typed into the console are not in it. After an import, type them again.
cli-login-taken-up = The venue that is running uses the account from now on.
cli-robots-published = published
cli-verify-wrong = wrong: line { $number }, { $name }: { $said }
cli-verify-keys = { $name }: own key { $own }, venue's key { $venue }
cli-verify-counts = Signed by the robot: { $robot }. By its venue: { $venue }. Unsigned: { $unsigned }. Wrong: { $wrong }.
cli-verify-failed = the record has a wrong signature: a line was changed or forged, or its signer has a new key
cli-log-signed-robot = signed by the robot
cli-log-signed-wrong = WRONG SIGNATURE
cli-log-unsigned = unsigned
cli-import-record = Entries added: { $added }. Read them with: stackchan-bridge log --conversation { $id }
cli-import-record-damaged = { $path } is a phone's record, but is not whole
cli-import-other-gateway = another gateway answers at this folder's address, so nothing was imported
cli-phone-host-written = Wrote { $path }. Send it to your phone.
