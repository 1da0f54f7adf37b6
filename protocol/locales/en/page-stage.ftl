### The stage. The page fills in the variables itself, so no message here may use a selector.

## Signs and buttons

stage-title = Stack-chan stage
stage-headline = Robots, AI and you, in one conversation
stage-tagline = Stack-chans here and far away take turns to talk. Anyone can join in.
stage-topic = Topic
stage-system-voice = Host
stage-here = here
stage-elsewhere = via Matrix
stage-another-venue = Another venue
stage-people = People
stage-muted = muted
stage-offline = offline
stage-phone = phone
stage-join-headline = Scan to join in
stage-join-hint = Ask a question, or be a robot
stage-join-local = On this computer only
stage-qr-code = QR code of the link to join
stage-turn-sound-on = Turn sound on
stage-turn-sound-off = Turn sound off
stage-own-voices = Use this browser’s voices
stage-full-screen = Full screen
stage-other-language = 日本語
stage-no-sound = This browser could not say that line. Give it, or the gateway, a voice.

## Why nobody is talking

stage-state-connecting = Connecting…
stage-state-reconnecting = Back in a moment
stage-state-reconnecting-hint = The gateway does not answer. This page reconnects by itself.
stage-state-unauthorized = This link does not open the stage
stage-state-unauthorized-hint = Use the stage’s link from the console or the terminal.
stage-state-silenced = Quiet for a moment
stage-state-silenced-hint = The operator has stopped the robots.
stage-state-empty = Nobody is here yet
stage-state-empty-hint = A face appears for each robot that joins.
stage-state-talking = Listen…
stage-state-talking-hint = Someone is about to speak.
stage-state-waiting = Waiting for someone to talk to
stage-state-waiting-hint = Say hello, and the talk begins.
stage-state-resting = The robots are resting
stage-state-resting-hint = Ask them something to wake them up.
stage-state-paused = Taking a short break
stage-state-paused-hint = The conversation is paused.
stage-state-ended = That’s all for now
stage-state-ended-hint = The conversation has ended. Thank you for listening!
stage-state-offline = The robots are offline
stage-state-offline-hint = The talk goes on when they are back.
stage-state-muted = The robots are keeping quiet
stage-state-muted-hint = None of them may speak just now.
stage-state-operator = Waiting for the next speaker
stage-state-operator-hint = The operator picks who speaks.
stage-state-seats = Waiting for everyone to take their seat
stage-state-seats-hint = The talk begins once the seats are filled.
stage-join-to-ask = Ask a question
stage-met = Just met
stage-signed-robot = ✓ signed by the robot
stage-signed-venue = signed by its venue
stage-unsigned = unsigned
stage-signed-wrong = ⚠ wrong signature
