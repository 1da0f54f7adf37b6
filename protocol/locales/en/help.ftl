# What --help prints. src/help.rs says how the ids are made.

## Arguments that several commands have

help--dir = The folder for configuration and data [default: stackchan-bridge in your user's data folder]
help--gateway = The address of a gateway on another machine, in place of --dir
help--token = The operator's token, from gateway.json in that gateway's folder, or a seat's from `token`
help--conversation = [default: the first]
help--listen = Where robots connect [default: 0.0.0.0:8780]
help--venue = The venue's name [default: the one that it last had, or home]
help--join_code = What a new robot shows to get in [default: made up once, and printed]
help--charter = Host the conversation that this file describes [default: what the folder last ran]
help--follow = Take part in this Matrix room, given by a friend's link, its alias or its id
help--lobby = Host the open lobby, and forget the charters and rooms that the folder remembers
help--no_mdns = Do not announce the gateway on the LAN
help--ghost = A [[ghost]] of config.toml, scripted, default for the first of those, or own for none from the gateway
help--persona = Its character, which only its ghost is told
help--persona_file = The same, from a file
help--voice = For a factory robot, and for its lines on the stage: VOICE, or VOICE:SPEAKER
help--listening = Transcribe what a factory robot's microphone hears. Ask its owner first
help--position = Its place in the row, from the audience's left, so that others look its way
help--mirrored = For a factory robot that looks away from whoever speaks

## Each command, with its own arguments

help-stackchan-bridge = Lets Stack-chan robots, AI agents and people talk in turn, on a LAN and across Matrix. With no command, it serves and opens the console

help-demo = Run the whole system on this machine, with nothing to configure
help-demo--turns = Exit once this many lines have been heard at every venue
help-demo--lan = Let real robots, and Matrix clients on phones, in from the LAN
help-demo--language = The language that the robots talk in [default: the charter's, or else the system's]
help-demo--charter = Play this charter, with a simulated robot in each seat
help-demo--no_mdns = With --lan, do not announce the gateways
help-demo--no_open = Print the stage's link without opening it

help-init = Write config.toml and registration.yaml for your own homeserver
help-init--homeserver = The homeserver's client API, as this machine reaches it
help-init--server_name = The homeserver's name: the part of a Matrix ID after the first colon
help-init--appservice_listen = Where the appservice listens for the homeserver [default: 127.0.0.1:8781]
help-init--appservice_url = Where the homeserver reaches that, if not at the same address

help-login = Sign in to an ordinary Matrix account, in place of `init`
help-login--user = Your Matrix ID, such as @alice:example.org. The password is asked for, or read from standard input
help-login--homeserver = The homeserver's address [default: looked up from the ID]
help-login--sso = Sign in with a browser, in place of a password
help-login--recovery_key = Also ask for the account's recovery key, to verify this device. It works later too, by itself

help-logout = Sign out of that account

help-serve = Run a venue, and the appservice too if the folder has one configured

help-gateway = Run a venue alone, which may dial an appservice elsewhere
help-gateway--link = The string that `venue add` printed. It also gives the venue its name

help-appservice = Run the appservice alone

help-venue = Manage the venues that may dial this appservice
help-venue-add = Admit a venue, and print the string that its `gateway --link` needs
help-venue-add--replace = Give an admitted venue a new link. Its old one is dropped
help-venue-revoke = Take a venue's link away. A running appservice drops it within a second
help-venue-cap = Show or change the most that a venue may have
help-venue-list = Print the admitted venues

help-invite = Invite a person or a friend's venue to the room
help-invite--user = A Matrix user ID, such as @alice:example.org
help-invite--moderator = Also let them steer the talk with !sc, kick robots and delete lines
help-invite--conversation = The conversation whose room it is [default: the first]
help-invite--refuse = Say no to that user's knock instead
help-invite--link = Make a link and a QR code that admit a friend's venue
help-invite--expires = How long the link lasts, such as 2h or 30days [default: 7days]
help-invite--revoke = End the link with this id, which `status` shows

help-follow = Follow a room from now on
help-follow--room = A friend's link, or the room's alias, id or matrix.to link

help-unfollow = Leave a room
help-unfollow--conversation = The conversation's id as `status` shows it, or the room as it was given to `follow`

help-doctor = Check the stored data and each hop from a robot to a room, and name the fix of what is wrong

help-status = Show the link, the conversations and who is in them
help-status--json = Print the operator API's answer as it is

help-pages = Print the links to the stage and the console
help-pages--renew = First make new links for the stage and for visitors, and drop all who came by the old ones

help-silence = Silence the whole venue at once
help-silence--off = Let the venue speak again

help-robots = List, add, approve, rename, test and revoke robots
help-robots-list = Print each robot with its state, ghost and voice (the default)
help-robots-approve = Admit a robot that came with no join code. One with no mind gets the default ghost
help-robots-approve--name = What everyone calls it
help-robots-add = Admit a robot that does not dial the gateway; or, with no address, a ghost with no body
help-robots-add--address = That of AI_StackChan2 or AI_StackChan_Ex, of an Agent Card, or ws://NAME.local/conversation
help-robots-add--name = { help-robots-approve--name }
help-robots-rename = Give a robot another name
help-robots-set = Change a robot's ghost, persona, voice or listening
help-robots-set--name = { help-robots-approve--name }
help-robots-test = Make a robot speak and nod
help-robots-test--text = [default: a greeting]
help-robots-revoke = Drop a robot, and forget its secret and settings. It then needs `approve`, even with the join code
help-robots-prune = Forget every robot that is offline and has no settings
help-robots-invite = Invite a robot to a conversation, by its name or by its card's address
help-robots-nearby = List the robots and gateways that announce themselves on the LAN
help-robots-code = Print the join code
help-robots-code--renew = Replace it first. Robots that are paired stay so
help-robots-qr = Print a QR code with the gateway's address and the join code

help-ota-url = Show or change which server a factory robot asks, in a backup of its settings
help-ota-url--image = The backup, which is never changed
help-ota-url--set = The gateway's address on the LAN, such as 192.168.1.10
help-ota-url--clear = Send the robot back to its maker's server
help-ota-url--out = The new image, which must not exist yet
help-after-ota-url = Back the partition up first: esptool --chip esp32s3 read-flash 0x9000 0x4000 backup.bin

help-check-device = Put a device through the protocol, and report each rule that it breaks
help-check-device--listen = Where the device connects
help-check-device--dial = Dial a device that listens, such as ws://192.168.1.20/conversation
help-check-device--patience = How long each answer may take

help-talk = Steer a conversation, or speak in it
help-talk-say--to = Whom it is for
help-talk-say--name = The name that the robots hear
help-talk-start--again = Also if it has ended
help-talk-grant--changes = Such as canAccessHostTools=true or transcriptVisibility=none

help-requests = Show which requests are open and who must move, or make a move as a person
help-requests--action = A move to make as a person: approve, reject or withdraw, or for a request to you also start, complete and fail
help-requests--text = The reason, which a rejection needs
help-requests--all = List closed requests too
help-requests--json = Print one request a line, as the operator API gives it

help-trace = Tell a request's whole story
help-trace--request = Such as R-001
help-trace--json = { help-requests--json }

help-log = Print or search a conversation's record, whether or not the gateway runs
help-log--seat = Print only the messages that this seat may see
help-log--json = Print one ConversationEvent a line, with its time and number
help-log--decisions = Print one HostDecision a line, in JSON, in place of the events
help-log--watch = Keep printing as the talk goes on
help-log--numbers = Put each line's number in front, for `delete`
help-log--text = Only lines with these words, whatever their case, width or kana
help-log--speaker = Only lines of speakers who have this in their name, or this id
help-log--date = Only this day, such as 2026-05-31, in this machine's time zone
help-log--since = From this day or time, such as "2026-05-31 13:00"
help-log--until = Up to this time, or to the end of this day

help-delete = Delete a line, or all lines of one person, from the record, the room and the ghosts
help-delete--line = The line's number, which `log --numbers` shows
help-delete--from = Delete all lines of this person or robot, given by name or id
help-delete--conversation = [default: the first for a line, and all for --from]

help-charter = Check a charter, or write one to start from
help-charter-check = Say whether a charter is valid, or else where its mistake is
help-charter-new = Write a charter to start from
help-charter-new--band = The conversation's id

help-join = Take a seat, and print its briefing. With a band.yml and no gateway, it starts one
help-join--seat = Your seat in the charter, or any name where there are no seats
help-join--conversation = [default: the one that has the seat]
help-join--json = Print one JSON object, also for an error
help-after-join = Exit codes: 0 done, 1 failed, 2 wrong usage, 3 timed out (run it again), 4 the conversation has ended, 5 not your turn, 6 no such seat or not joined, 7 refused

help-send = Speak from a seat. With - as the text, it is read from standard input
help-send--text = What to say
help-send--kind = A judge's result ends the conversation. A request gets a number, and needs `to` or `mention`
help-send--to = Make it private to this member, which needs no turn
help-send--mention = Address this member in public
help-send--pass = Let your turn go, with nothing said
help-send--action = Move a request: approve, reject, start, complete, revert, fail, resubmit, withdraw or handoff
help-send--request = The request to move, such as R-001
help-send--request_kind = A new request's kind, which the charter's approvals go by
help-send--tool = The tool whose use a new request asks for
help-send--deadline = How long a new request may take, such as 10min
help-send--id = Send one message for this id, however often it is tried
help-send--seat = { help-join--seat }
help-send--conversation = { help-join--conversation }
help-send--json = { help-join--json }
help-after-send = { help-after-join }

help-inbox = Print what a seat has not yet received
help-inbox--seat = { help-join--seat }
help-inbox--conversation = { help-join--conversation }
help-inbox--json = { help-join--json }
help-after-inbox = { help-after-join }

help-wait = Wait for a message or the seat's turn, and print what is new
help-wait--until_from = Wait for a message from this member
help-wait--my_turn = Wait until it is your turn
help-wait--timeout = Give up after this many seconds, or a time such as 5min. The default is short of an agent's shell's limit
help-wait--seat = { help-join--seat }
help-wait--conversation = { help-join--conversation }
help-wait--json = { help-join--json }
help-after-wait = { help-after-join }

help-leave = Give up a seat
help-leave--seat = { help-join--seat }
help-leave--conversation = { help-join--conversation }
help-leave--json = { help-join--json }
help-after-leave = { help-after-join }

help-token = Print a token that holds one seat and nothing else, for an agent on another machine
help-token--seat = { help-join--seat }
help-token--conversation = { help-join--conversation }
help-token--json = { help-join--json }

help-mcp = Offer a seat as MCP tools, on standard input and output
help-mcp--seat = { help-join--seat }
help-mcp--conversation = { help-join--conversation }

help-export = Write a venue's whole folder to one file, also while it runs
help-export--file = The archive

help-import = Make a folder from such a file, or take in the record that a phone has exported
help-import--file = { help-export--file }

help-salvage = Copy what can be read of a damaged folder into a new one
help-salvage--new_folder = Where the copy goes. The damaged folder is left as it is

help-explain = Say whom each line addresses. Reads JSON lines with members, from and text on standard input

help-schema = Print the JSON Schema of the device protocol

help-completions = Print a completion script for a shell
help-prompt = Show what a robot's model was last sent, or the template for that
help-prompt--robot = Left out, it prints the usual template, to copy and change
help-prompt--language = The template's language
help-memory = Show or erase what a robot's ghost remembers
help-memory--robot = Its name or id
help-memory--erase = Make it forget all that has been said, and whom it has met
help-rehearse = Try your ghost on scripted visitors, and report how it did
help-rehearse--script = A YAML file with robots, notes and questions. Left out, an example booth
help-rehearse--ghost = Which of the ghosts in config.toml. Left out, the first
help-rehearse--example = Print the example script, to copy and change
help-host = Host a charter from now on, with a room of its own
help-host--file = The charter's file. Later edits to it are not read
help-unhost = Stop hosting a conversation that `host` or the console began
help-unhost--conversation = The conversation's id, as `status` shows it
help-widget = Show the stage in its room, as a widget for watching
help-widget--address = Where the room's members reach this gateway, such as https://booth.example.org [default: its address on the LAN]
help-widget--revoke = Take it out of the room, and end its link
help--code = For a robot that listens: the dial code that its screen shows
help--publish = Offer its public card as an OASF record and an ActivityPub actor
help-robots-forget-keys = Forget the signing keys of a robot and its venue, and trust the next ones
help-robots-forget-keys--robot = Its name or id, at this venue or another
help-log--verify = Check the signatures, and fail if one is wrong
help-phone-host = Write the page with which a phone hosts robots, with no gateway
help-phone-host--file = Where to write it
