### The operator's console. The page fills in the variables itself, so no message here may use a selector.

## In several places

console-grants-of-name = Grants of { $name }
console-cancel = Cancel
console-private = private
console-console = Console
console-renew = Renew
console-no-conversation-yet = No conversation yet.
console-settings-of-name = Settings of { $name }
console-turn-away = Turn away

## Robots in trouble

console-kind-factory = Factory firmware
console-kind-ai-stackchan2 = AI_StackChan2
console-kind-ai-stackchan-ex = AI_StackChan_Ex
console-kind-websocket = Dialled by the gateway
console-kind-ghost-alone = Ghost with no body
console-kind-visitor = Visitor's phone
console-kind-moddable = Moddable
console-kind-custom-firmware = Own firmware
console-kind-phone-companion = Phone
console-kind-browser-simulator = Browser
console-kind-cloud-proxy = Remote agent
console-kind-unknown = Robot
console-way-back-dialled = Check its power and Wi-Fi; the gateway keeps calling it. If it starts with a new IP address, put that in Settings.
console-way-back-browser = Wake the phone and bring its page to the front. It reconnects by itself.
console-way-back-program = Check that its program or service is running, and that it can reach the gateway.
console-way-back-factory = Tap its face: this firmware never reconnects by itself. If nothing happens, restart it and open AI Agent.
console-way-back-moddable = Check its battery and Wi-Fi. The MOD reconnects by itself; if it has not after a minute, restart the robot.
console-way-back-unknown = Check its power and that it is on the gateway's Wi-Fi, then restart it. It needs no new approval.
console-has-a-problem = has a problem
console-dropped-out = dropped out
console-dropped-out-ago = dropped out { $duration } ago
console-has-no-voice = has no voice
console-no-voice-advice = Install Open JTalk or espeak-ng on the gateway, or name a voice in config.toml, and restart the gateway.
console-dropped-out-elsewhere-advice = It stands at { $venue }, so only that venue's operator can help. The talk goes on without it.
console-line-unfinished = did not finish its last line
console-line-unfinished-advice = Press Test. If it stays silent, restart the robot.
console-missed-turns = missed { $misses } turns in a row
console-missed-turns-elsewhere-advice = Tell the operator of { $venue }.
console-missed-turns-advice = Its ghost is slow or down. Give it another ghost in Settings, or mute it so that the others need not wait.

## Participants

console-agent-available = Ready
console-agent-speaking = Speaking
console-agent-listening = Listening
console-agent-muted = Muted
console-agent-offline = Dropped out
console-invite = Invite
console-participants = Participants
console-cast-empty = Nobody is in yet. Invite a robot.
console-empty-seats = Empty seats: { $empty }
console-silenced = Silenced
console-may-not-speak = May not speak
console-floor-given = { $name } has the floor.
console-name-may-speak-again = { $name } may speak again.
console-name-is-muted = { $name } is muted.
console-unmute-name = Unmute { $name }
console-mute-name = Mute { $name }
console-give-name-the-floor = Give { $name } the floor
console-floor = Floor
console-unmute = Unmute
console-mute = Mute
console-grants = Grants

## What agents of other venues ask for

console-said-yes-to-name = Said yes to { $name }.
console-said-no-to-name = Said no to { $name }.
console-claim-unmet = { $name } asked for the seat { $seat }, and does not hold it.
console-say-no = Say no
console-say-no-to-name = Say no to { $name }
console-say-yes = Say yes
console-say-yes-to-name = Say yes to { $name }
console-claim-seat = { $name } asks for the seat { $seat }, which has powers.
console-claim-time-or-tool = { $name } asks for minutes for each turn, or for a tool whose owner has its name. After a no it gets no seat.

## Conversations

console-conversation = Conversation
console-new = New
console-new-conversation-label = New conversation
console-new-conversation-title = New conversation
console-from-a-charter = From a charter
console-open-a-file = Open a file…
console-charter-yaml = Charter (YAML)
console-charter-placeholder =
    band: lobby
    purpose: Small talk
console-charter-hint = Pick an example, open a file, or paste one.
console-create = Create
console-or-follow-a-room = Or follow a room
console-follow-lan-only = This venue is on the LAN only. Sign in at the Matrix step of the set-up, in the Venue tab.
console-file-unreadable = That file cannot be read, or is over 1 MiB.
console-created = Created. Now invite some robots.
console-follow-done = The venue enters as soon as it is admitted.
console-room-address = Room address or matrix.to link
console-follow = Follow
console-unfollow-title = Leave { $conversation }?
console-unfollow-consequence = This venue and its robots leave the room. The record stays.
console-unfollow-verb = Leave
console-leave-this-room = Leave this room
console-close-title = Remove { $id }?
console-close-consequence = It stops and leaves this list. Export its transcript first if you want it here; the gateway keeps the record.
console-close-verb = Remove
console-remove-conversation = Remove this conversation

## Deletion

console-delete-line-label = Delete the line of { $name } at { $time }
console-delete-notice-label = Delete the notice at { $time }
console-delete-title = Delete from the record?
console-what-goes = What goes
console-delete-shared-name = People with no account are known by name alone. This takes the lines of all who spoke as { $name }.
console-delete-consequence = The words go for good; who spoke, and when, stays. This cannot be undone.
console-only-this-line = Only this line
console-delete-this-line = Delete this line
console-delete-all-verb = Delete all these lines
console-delete-all-here = All lines of { $name } in { $conversation }
console-delete-all-everywhere = All lines of { $name } in every conversation
console-deleted-room-keeps = { $here } The room keeps its copy, since the appservice is too old to delete. A moderator can remove it in Element.
console-deleted-room-asked = { $here } The room was asked to delete its copy. If it refuses, that shows under Venue.
console-deleted-none = No line was left to delete.
console-deleted-one = Deleted { $lines } line at this venue.
console-deleted-many = Deleted { $lines } lines at this venue.

## Entries of the record

console-moved-open = asked
console-moved-approve = approved
console-moved-reject = rejected
console-moved-start = begun
console-moved-complete = completed
console-moved-revert = sent back
console-moved-fail = failed
console-moved-resubmit = resubmitted
console-moved-withdraw = withdrawn
console-moved-handoff = handed on
console-moved-receive = received
console-name-joined = { $name } joined
console-name-dropped-out = { $name } dropped out
console-name-is-back = { $name } is back
console-name-left = { $name } left
console-name-passed = { $name } passed
console-could-not-answer = { $name } could not answer
console-floor-goes-to = The floor goes to { $name }
console-no-turn = No turn
console-too-late = came too late to be spoken
console-deleted = (deleted)
console-voice-message = (voice message)

## Around the panels

console-tab-talk = Talk
console-tab-record = Timeline
console-tab-robots = Robots
console-tab-venue = Venue
console-sections = Sections
console-connecting = Connecting…
console-stack-chan = Stack-chan
console-no-answer = No answer
console-live = Live
console-other-language = 日本語
console-stale = The gateway does not answer. Reconnecting…
console-stale-since = This is how things stood at { $since }.

## Grants

console-grant-can-speak = May speak
console-grant-can-receive-directed-speech = May be spoken to
console-grant-can-perform-own-shell-reactions = May nod and react
console-grant-can-use-own-business-tools = May use its own job's tools
console-grant-can-access-host-tools = May use the host's tools
console-visibility-none = Only what is addressed to it
console-visibility-since-join = Everything since it joined
console-visibility-full = Also what came before
console-name-has-left = { $name } has left.
console-visibility = What it is told of the talk
console-grants-across-venues = Across venues a grant can be narrowed, but not widened past what the other venue allows.

## Invitations

console-invite-title = Invite to { $id }
console-robots-at-this-venue = Robots at this venue
console-invite-on-matrix = A person or a venue on Matrix
console-invite-lan-only = This venue is on the LAN only, so it has no room.
console-invite-no-robots = No other robot is connected.
console-choose-a-robot-first = Choose a robot first.
console-seat-of-name = Seat of { $name }
console-any-seat = Any seat
console-invite-only = Take them out of their other conversations
console-invite-robots = Invite robots
console-matrix-id = Matrix ID
console-invite-moderator = As a moderator, who may steer the talk
console-invite-user = Invite user

## The join code

console-join-code = Join code
console-join-code-hint = A new robot that has it needs no approval.
console-renew-the-code = Renew the code
console-show-the-code = Show the code
console-join-code-warning = Keep it out of visitors' sight.
console-join-friend = Join
console-code = Code
console-the-join-code-is-new = The join code is new.
console-renew-the-join-code = Renew the join code?
console-renew-code-consequence = Printed QR codes and links with the old code stop admitting new robots. Paired robots stay paired, and the visitors' QR code still works.

## Connections

console-link-down = The link to Matrix is down
console-homeserver-problem = The homeserver has a problem
console-name-is-out-of-reach = { $name } is out of reach
console-room-problem = A problem with { $room }
console-connections = Connections
console-lan-only = LAN only
console-no-homeserver = This venue has no homeserver, so no other venue can join. Sign in at the Matrix step of the set-up.
console-other-venues = Other venues
console-none-has-joined-yet = None has joined yet.
console-host-user-hint = To join another venue's room, have it invite{" "}
console-problem = Problem
console-fine = Fine
console-link-to-matrix = Link to Matrix
console-up = Up
console-down = Down
console-link-down-advice = The robots here talk on, and the gateway keeps trying. “stackchan-bridge doctor” names the fix.
console-queued = Messages waiting to go out: { $queued }
console-not-sent = Not sent, since the outbox was full: { $count }
console-homeserver = Homeserver
console-unknown = Unknown
console-hosted-here = Hosted here
console-following = Following
console-standing-in = Standing in
console-no-room-yet = No room yet
console-encrypted = encrypted
console-standing-in-hint = The hosting venue is out of reach, so this one gives its own robots their turns.
console-leave = Leave
console-leave-label = Leave { $name }
console-room-awaited = Not in yet. Still trying.
console-room-dormant = in the room, but not running
console-in-reach = In reach
console-out-of-reach = Out of reach
console-hosts-it = hosts it
console-last-heard = last heard { $duration } ago

## Signing in

console-login-heading = Run the venue from here
console-operators-token = Operator's token
console-token-hint = Open the console link that the gateway printed, or paste the token from gateway.json in its folder.
console-token-wrong = The gateway did not accept that token. The stage's key does not open the console.
console-open-the-console = Open the console

## The page's title

console-stack-chan-console = Stack-chan console

## Notices

console-refusal-bad-request = That has a mistake in it.
console-refusal-unauthorized = The token was not accepted.
console-refusal-forbidden = The gateway takes no commands from this address.
console-refusal-not-found = That was not found.
console-refusal-refused = The gateway refused.
console-refusal-rate-limited = Too fast. Try again in a moment.
console-refusal-unavailable = That cannot be done just now.
console-refusal-unreachable = No answer from the gateway. It may not have been done.
console-dismiss = Dismiss

## The host's reasons

console-reason-explicit-address = Was spoken to
console-reason-open-question = Answers a question that was open to all
console-reason-role-match = Has the role that was called for
console-reason-capability-match = Is best able to answer
console-reason-topic-plan = Opens the next topic
console-reason-safety-fallback = A safety rule stopped the last line
console-reason-manual-override = Was given the floor by the operator or a moderator
console-reason-longest-silent = Has waited longest for a turn
console-reason-timeout = The last speaker ran out of time
console-reason-raised-hand = Raised a hand
console-silence-talking = Nobody has the floor
console-silence-waiting = Nobody can take a turn yet
console-silence-resting = The robots rest until a person speaks
console-silence-paused = No turns are given until it is started again
console-silence-ended = The conversation is over
console-decided-by-stand-in = decided here while the home is out of reach
console-host-asks-for-bids = The host asks who can answer
console-a-person = a person
console-a-friends-link = A friend's link
console-a-friends-link-hint = Your robots move to their talk.
console-host-waits = The host waits { $duration } for { $who } to reply

## The timeline

console-export = Export
console-lines-and-decisions = Lines and decisions
console-record-empty = Nothing has happened yet.
console-export-for-the-rest = Export the transcript for the rest.
console-show-earlier = Show earlier
console-lines-unit = {" "}lines
console-who-spoke-when = Who spoke when

## Requests

console-request-pending = Pending
console-request-approved = Approved
console-request-rejected = Rejected
console-request-running = Running
console-request-reverted = Sent back
console-move-approve = Approve
console-move-reject = Reject
console-move-start = Begin
console-move-complete = Complete
console-move-fail = Report failure
console-move-revert = Send back
console-move-resubmit = Resubmit
console-move-withdraw = Withdraw
console-open-requests = Open requests
console-more-requests = And { $more } more.
console-requests-elsewhere = Only the hosting venue can move them.
console-history = History
console-needs-a-persons-yes = needs a person's yes
console-waits-for-absent = waits for { $name }, who is away
console-waits-for = waits for { $name }
console-overdue = overdue by { $duration }
console-due = due in { $duration }
console-reason = Reason
console-note-optional = Note (optional)
console-history-title = History of { $id }
console-void = void

## A robot's settings

console-ghost-own = Own ghost
console-ghost-default = The venue's default
console-ghost-scripted = Scripted
console-name = Name
console-ghost = Ghost (what makes its words)
console-its-own-or-none = Its own, or none
console-persona = Persona
console-persona-placeholder = A cheerful robot who loves trains
console-persona-hint = Only its ghost from the gateway sees this.
console-voice = Voice
console-automatic = Automatic
console-speaker = Speaker
console-any = Any
console-voice-hint = A robot with speech of its own keeps its own voice.
console-position = Place in the row, from the audience's left
console-mirrored = It turns its head the wrong way
console-transcribe = Transcribe its microphone
console-address = Address
console-revoke = Revoke
console-save = Save
console-saved = Saved.
console-revoke-consequence = It leaves every conversation, and the gateway forgets its secret and its settings.
console-turn-away-title = Turn away { $name }?
console-turn-away-consequence = It is disconnected, and may ask again.
console-revoke-name = Revoke { $name }?
console-revoke-needs-approval = { $effect } Even with the join code it then needs your approval, unless it was locked out for having lost its secret.
console-revoke-verb = Revoke
console-revoke-link-title = Revoke the link { $id }?
console-revoke-link-consequence = It admits nobody more. Those who are in the room stay.
console-revoke-link = Revoke
console-revoke-link-label = Revoke the link { $id }

## Robots

console-connected-count = { $connected } of { $total } connected
console-waiting-for-approval = Waiting for approval
console-needs-a-hand = Needs a hand
console-robots-here = Robots here
console-robots-empty = None yet. A robot that connects shows up here, and so does a phone that scans the stage's code.
console-name-is-in = { $name } is in.
console-turn-away-label = Turn away { $name }
console-approve = Approve
console-approve-name = Approve { $name }
console-no-ghost-yet = No ghost yet
console-offline = Offline
console-test-name = Test { $name }
console-test = Test
console-remove-label = Remove { $name }
console-remove = Remove
console-settings = Settings
console-name-has-spoken = { $name } has spoken.
console-test-waiting = { $name } will speak in the next silence.

## Sheets

console-close = Close

## The stage and the links

console-screens = Screens: { $screens }
console-not-open = Not open
console-stage = Stage
console-on-stage = On stage
console-stage-has-no-sound = No stage has its sound on, so nobody voices people and other venues. Turn it on at the stage.
console-the-stages-link = The stage's link
console-open-the-stage = Open the stage
console-qr-code = QR code
console-stage-link-hint = This link can only watch and voice.
console-qr-code-of-the-stage = QR code of the stage
console-visitors = Visitors
console-phones = Phones: { $phones }
console-visitors-switch = Let visitors join and ask
console-links-are-local = These links work on the gateway's own computer only. For phones, have it listen on the LAN (--listen).
console-renew-links = Renew links
console-visitors-link-hint = Scan it, and a phone is a Stack-chan.
console-qr-code-for-visitors = QR code for visitors
console-the-links-are-new = The links are new.
console-renew-the-links = Renew the links?
console-renew-links-consequence = The stage's link and the visitors' QR code stop working. Open the stage again with its new link.
console-own-link-warning = Whoever scans this runs the venue. Keep it out of visitors' sight.
console-sign-out-title = Sign out?
console-sign-out-consequence = This browser forgets the token. The venue runs on.
console-sign-out = Sign out
console-this-console = This console
console-open-on-a-phone = Open on a phone
console-link = Link
console-link-named = Link { $id }
console-link-until = until { $until }

## The stop button

console-stopping = Stopping…
console-stop-everything = Stop everything
console-stop-failed = The stop did NOT get through!
console-stop-failed-advice = The robots may still be talking. Still trying. If you cannot wait, switch them off and mute the stage.
console-give-up = Give up
console-venue-silenced = The venue is silenced
console-venue-silenced-hint = Nothing sounds here until you resume.
console-others-not-silenced = The other venues are not silenced.
console-finishes-its-line = An AI_StackChan first finishes its line.
console-resume = Resume

## The chosen conversation

console-phase-talking = Talking
console-phase-waiting = Waiting
console-phase-resting = Resting
console-phase-paused = Paused
console-phase-ended = Ended
console-and-more = { $first } (and { $more } more)
console-pending-names = Waiting for approval: { $pending }
console-request-elsewhere = A request in { $elsewhere } needs you
console-silenced-here = Silenced here
console-now = Now
console-topic = Topic
console-none-set = None set
console-change-the-topic = Change the topic
console-you-are-host = You are the host: nobody speaks until you give the floor.
console-hosted-elsewhere = Another venue hosts this. Pause and mute act on this venue alone.
console-nobody-is-speaking = Nobody is speaking
console-name-is-speaking = { $name } is speaking
console-next-speaker = Next, { $name }: { $reason }
console-end-title = End { $id }?
console-end-consequence = It ends at every venue. Its record stays.
console-end-it = End it
console-reopen = Reopen
console-start = Start
console-pause = Pause
console-skip = Skip
console-end = End
console-new-topic = New topic
console-change = Change
console-said = Sent to the talk.
console-to-name = To { $name }
console-your-line = Your line
console-say-a-line = Say a line
console-to-whom = To whom
console-to-everyone = To everyone
console-say = Say

## The transcript

console-transcript-title = Transcript of { $id }
console-format = Format
console-text-for-reading = Text, for reading
console-format-json = JSON, with every field
console-include-private = Include private messages
console-transcript-hint = It holds the whole record. Of a deleted line only the speaker and the time remain.
console-download = Download
console-transcript-heading = Venue: { $venue }. Times are { $zone }.
console-private-left-out = Private messages left out: { $count }
console-private-waiting = Private messages that wait for another venue: { $count }

## Durations and lists

console-days = { $days } days
console-hours = { $hours } h
console-minutes = { $minutes }{"\u00A0"}min
console-seconds = { $seconds } s
console-list-separator = ,{" "}
console-notes-of-robot = Text or Markdown, up to 1 MB. Only this robot's model is given what fits a question.
console-notes-of-talk = Text or Markdown, up to 1 MB. Your robots' models are given what fits a question. Other venues never see it.
console-notes-title = Notes for { $name }
console-notes = Notes
console-erase-title = Erase what { $name } remembers?
console-erase-consequence = It forgets all that has been said, and whom it has met. The record and its notes stay.
console-erase-memory = Erase memory
console-memory-erased = { $name } has forgotten.
console-memory-title = What { $name } remembers
console-memory-empty = It has no summary yet, and has met nobody.
console-has-met = Has met: { $names }
console-last-prompt = What its model was last sent
console-ghosts-today = Ghosts today
console-tokens-of-cap = Tokens: { $used } of { $cap }
console-tokens = Tokens: { $used }
console-requests-made = Requests: { $requests }
console-turns-lost = Lost turns: { $lostTurns }
console-spent = Used up
console-spent-link = Their link has expired, been revoked, or let them in once already.
console-memory = Memory
console-talk-notes = Notes for the robots
console-reason-repetition = The talk was repeating itself, so it gets a new topic
console-reason-compliments = The robots were only trading compliments, so they get a new topic
console-notes-given = Notes that it was given: { $count }
console-friends = Friends
console-friend-link-hint = Your friend pastes this into their console. It admits anyone who has it until { $until }, and is shown only now.
console-friend-link-title = A link to { $id }
console-make-a-link-to = Make a link to { $id }
console-make-a-link = Make a link for a friend
console-knocks = { $user } asks to join { $id }.
console-by-lane = Turns go by the lane.
console-by-lane-in = Turns go by the lane, which takes about { $delay } ms.
console-by-room-paced = Turns go by the room, at the pace of its rate limit:
console-by-room = Turns go by the room:
console-silent-on-lane = { $name } does not answer on the lane. It may be switched off.
console-unspoken = It is in the record, but it will not be said aloud.
console-unspoken-withheld = It has a blocked word, or nothing to say. Put it in other words.
console-unspoken-silenced = The venue was silenced when you sent it. Say it again once there is sound.
console-unspoken-paused = The talk was paused when you sent it. Press “Start”, and say it again.
console-name-is-thinking = { $name } is thinking
console-agent-thinking = Thinking
console-stays-where-it-was = { $name } has not joined, and stays where it was.
console-have-joined = { $joined } joined { $id }.
console-invited = Invited.
console-in-as = { $name } is in as { $given }, since another robot has its name.
console-speaker-needs-voice = A speaker belongs to one voice.
console-speaker-needs-voice-advice = Choose the “Voice” that has this speaker, or leave “Speaker” empty.
console-link-is-dead = This link no longer lets anyone in.
console-turn-stopped = The turn of { $name } was cut off by a stop
console-turn-muted = The turn of { $name } ended, since it was muted
console-turn-restarted = The turn of { $name } was lost in a restart of its gateway
console-turn-timeout = { $name } did not answer in time
console-turn-safety = A safety rule stopped the line of { $name }
console-turn-disconnected = { $name } dropped out in its turn
console-turn-left = { $name } left in its turn
console-turn-corrected = The turn of { $name } ended, since the question was edited
console-turn-expired = The line of { $name } was out of date by its turn
console-setup-working = One moment…
console-setup-not-encrypted = This page is not encrypted, so others on the network could read what you type. Use the console on the gateway's own machine, or turn HTTPS on under More.
console-setup-key = Key, if it needs one
console-setup-key-hint = It is kept on the gateway's machine, and never shown again.
console-setup-model = Model
console-setup-list-models = List models
console-setup-try = Try it
console-setup-use = Use it
console-setup-venue-about = A venue is this computer and its robots. Every step can be skipped, and changed later.
console-setup-language = Language / 言語
console-setup-venue-name = The venue's name
console-setup-venue-name-hint = One word, such as tokyo. Friends see it. It is fixed once you sign in to Matrix.
console-setup-venue-name-fixed = It is part of the venue's addresses in Matrix, so it stays.
console-setup-mind-about = An AI model writes the robots' lines. Without one they make small talk from a script.
console-setup-in-use = In use
console-setup-on-this-computer = On this computer
console-setup-no-minds = Ollama, llama.cpp and LM Studio are not running here. Start one, with its server turned on, and look again.
console-setup-look-again = Look again
console-setup-other-mind = Another server, or a cloud service
console-setup-trial-question = Hello! Who are you?
console-setup-has-key = key kept
console-setup-default = Default
console-setup-make-default = Make it the default
console-setup-no-models = It runs, but has no model yet. Download one in it, and look again.
console-setup-models-listed = Models: { $count }. The Model box now suggests them.
console-setup-it-said = It answered in { $time } s: { $said }
console-setup-voice-about = For the stage, and for robots with the factory firmware. A line gets the first voice that speaks its language.
console-setup-no-voice = None yet. The stage uses the browser's speech, and factory robots only show captions.
console-setup-no-engines = VOICEVOX and AivisSpeech are not running here. For a natural Japanese voice, start one and look again.
console-setup-other-voicevox = VOICEVOX or AivisSpeech on another computer
console-setup-other-voice = An OpenAI-compatible speech service
console-setup-installed = Installed on this computer
console-setup-speakers = Characters: { $speakers }. Their terms ask you to credit them.
console-setup-playing = It works. Its greeting plays on this device.
console-setup-not-played = The voice has made its sound, but this browser did not play it. Press the button again.
console-setup-practice = Robots on the screen
console-setup-add-practice = Add to the stage
console-setup-practice-hint = It needs no hardware. With two, they talk with each other.
console-setup-nearby = Nearby
console-setup-mdns-off = mDNS is turned off, so the gateway cannot look.
console-setup-none-nearby = No new robot announces itself on this network. Most firmwares do not: see below.
console-bluetooth-heading = By Bluetooth
console-bluetooth-about = For a robot with the Moddable add-on and a touch screen. It must already be on this Wi-Fi.
console-bluetooth-invite = Invite a robot
console-bluetooth-withdraw = Withdraw the invitation
console-bluetooth-loopback = The gateway can be reached from its own computer only, so it has no address to give a robot. Put that computer on the network, and have the gateway listen on the LAN (--listen).
console-bluetooth-insecure = Browsers allow Bluetooth on secure pages only. On the gateway's computer, open { $url } in Chrome or Edge. On an Android phone, turn on HTTPS under More, and open the console with https://.
console-bluetooth-no-browser = This browser has no Web Bluetooth. Use Chrome or Edge on Android, Windows or a Mac; an iPhone cannot do it. Or give the robot the address and join code shown under Moddable below.
console-bluetooth-unavailable = The browser cannot use Bluetooth. Check that this device has it, that it is on, and that the browser is allowed to use it.
console-bluetooth-none = No robot was chosen. If yours was not in the list, bring it closer, and check that Bluetooth is on.
console-bluetooth-nameless = Stack-chan
console-bluetooth-sending = Sending the invitation to { $name }…
console-bluetooth-waiting = Waiting for a touch. When { $name } shows { $host }, touch its screen.
console-bluetooth-taken = { $name } took the invitation. Waiting for it to reach the gateway…
console-bluetooth-connected = { $name } is connected.
console-bluetooth-pending = { $name } is waiting for approval at the top of this step.
console-bluetooth-absent = { $name } took the invitation, but is not connected. Check that it is on the gateway's Wi-Fi, and read what its screen says.
console-bluetooth-untouched = { $name } was not touched in time. Invite it again.
console-bluetooth-refused = { $name } refused the invitation, because it could not read it. Update its add-on.
console-bluetooth-busy = { $name } is busy with another invitation. Try again in half a minute.
console-bluetooth-foreign = This page does not understand what { $name } answers. Use the add-on that came with this gateway.
console-bluetooth-lost = The Bluetooth link to { $name } failed. If it does not appear among the robots here, bring it closer and try again.
console-bluetooth-withdrawn = The invitation is withdrawn, unless { $name } had already been touched.
console-setup-ways-in = The way in for your firmware
console-setup-connected = Connected
console-setup-add = Add
console-setup-ota-url = OTA URL
console-setup-then-approve = The robot then appears at the top of this step. Approve it there.
console-setup-factory = M5's factory firmware, or xiaozhi
console-setup-factory-how = Give the robot this address: in its set-up hotspot if that has a field for it, or else over USB, as docs/robots/factory.md says. Then open its AI Agent app and tap its face.
console-setup-mcp-how = Type both addresses into the robot's Wi-Fi set-up page, and restart it.
console-setup-gateway-url = Gateway URL
console-setup-robot-address = The robot's IP address
console-setup-robot-address-hint = Its screen shows this as it starts.
console-setup-dial-code = Dial code
console-setup-dial-code-hint = Only if the robot shows one on its screen.
console-setup-call-it = Call it
console-setup-moddable = Moddable, or your own firmware
console-setup-moddable-how = Install the add-on, as docs/robots/moddable.md says, with this address and join code.
console-setup-join-code = Join code
console-setup-matrix-about = With a free Matrix account, your robots can talk with a friend's, and with people in a chat app. You need none for your own desk.
console-setup-has-appservice = This venue reaches Matrix through an appservice, so it needs no account.
console-setup-join-a-friend = Or join a friend
console-setup-signed-in = Signed in.
console-setup-matrix-id = Matrix ID
console-setup-password = Password
console-setup-password-hint = It is not kept. For an account with no password, run: stackchan-bridge login --sso
console-setup-homeserver-not-found = If the homeserver is not found
console-setup-sign-in = Sign in
console-setup-signed-out = Signed out. The venue is on the LAN only.
console-setup-leave-matrix = Stop using this account
console-setup-sign-out-consequence = Friends' conversations stop here, and the keys of encrypted rooms are deleted. The record stays.
console-setup-sign-out = Sign out of Matrix
console-setup-host-a-friend = Host a friend
console-setup-send-link = Send it to your friend, who pastes it into this step of their own console.
console-setup-shared-with = Shared with { $venues }
console-setup-level-block = Is not heard
console-setup-level-relay = Is heard in the venue's rooms
console-setup-level-user = May also invite robots
console-setup-level-admin = May also steer any talk
console-setup-listening = Listening
console-setup-listening-about = A service that turns speech into text lets visitors ask by voice, and hears voice messages and robots' microphones.
console-setup-choose-listening = Choose a transcription service
console-setup-https = HTTPS, so that phones allow their microphone and motion sensor
console-setup-permissions = People in Matrix
console-setup-file = Everything here is kept in { $file }, which you can also edit by hand.
console-setup-it-answered = It answered in { $time } s.
console-setup-who = Who
console-setup-who-hint = A Matrix ID, a server's name, or * for everyone else. By default everyone is heard in the venue's rooms.
console-setup-level = What they may do
console-setup-permit = Set the permission
console-setup-days = Days: { $days }
console-setup-confirm-retention = Tick the box first. What is deleted cannot be brought back.
console-setup-keep-for = Keep what was said for
console-setup-for-ever = For ever
console-setup-delete-older = Delete what is older, now and from now on
console-setup-set-retention = Set the time
console-setup-mind = Mind
console-setup-more = More
console-setup = Set-up
console-setup-card-about = Changes take effect at once, and the robots stay connected.
console-setup-step-label = Set up: { $step }
console-setup-broken = config.toml has a mistake, so the old settings stay
console-setup-awaits-restart = These settings take effect at the next start: { $keys }
console-setup-steps = Steps
console-setup-finish = Finish
console-setup-next = Next
console-audition = Try it in a private chat
console-audition-about = It answers with the persona above, saved or not. Nobody else hears it, and nothing is recorded.
console-audition-box = Your message
console-audition-send = Send
console-charter-band = Short name
console-charter-band-hint = One word, which also names its room.
console-charter-title = The charter of { $conversation }
console-charter-has-file = It is read from { $file }. Edit that file, and the change takes effect at once.
console-charter-one-a-line = One on each line.
console-charter-host-policy = The program, in silence
console-charter-host-voice = A voice that announces topics
console-charter-host-operator = You, in the console
console-charter-purpose = What it is for
console-charter-language = Language
console-charter-host = Who picks the speakers
console-charter-rules = Rules for the robots
console-charter-topics = Topics
console-charter-seats = Seats
console-charter-seats-hint = One name on each line. With none, every robot takes part.
console-charter-brief = Instructions for { $name }
console-charter-robot-turns = Lines before the robots rest
console-charter-robot-turns-hint = With 0 they only answer people.
console-charter-rest = Seconds of rest
console-charter-rest-hint = Left empty, they rest until someone speaks.
console-charter-blocked = Words that no robot may say
console-charter-in-a-form = In a form
console-charter-start-from = Start from
console-charter-blank = An empty one
console-charter-open-form = Open the form
console-charter-edit = Edit the charter
console-setup-record = The record
console-signed-robot = ✓ signed by the robot
console-signed-venue = signed by its venue
console-unsigned = unsigned
console-signed-wrong = ⚠ WRONG SIGNATURE
console-published = Offer its public card to directories
console-setup-shake-admits = Admit a new robot that is shaken together with one of mine
console-setup-by-address = AI_StackChan2, AI_StackChan_Ex, or a robot that listens
