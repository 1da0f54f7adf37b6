### The visitors' page. The page fills in the variables itself, so no message here may use a selector.

## On every screen

robot-title = Talk with Stack-chan
robot-other-language = 日本語
robot-back = Back
robot-captions = The talk
robot-topic = Topic: { $topic }
robot-you = You

## The welcome

robot-welcome-heading = The robots are talking. Join in!
robot-welcome-lead = No app and no account.
robot-welcome-ask = Ask the robots
robot-welcome-ask-hint = They answer on the spot.
robot-welcome-become = Or make this phone a Stack-chan
robot-welcome-name = Its name
robot-welcome-another-name = Another name
robot-welcome-scripted = Let it chat
robot-welcome-scripted-hint = It makes small talk all by itself.
robot-welcome-typed = Speak through it
robot-welcome-typed-hint = You type, and it says it aloud.
robot-welcome-no-pass = Scan the QR code on the big screen to join at once. Without it, the staff must let your robot in.
robot-welcome-needs-pass = Needs the QR code on the big screen.

## Names to suggest, one on each line

robot-names =
    Mochi
    Pixel
    Biscuit
    Pepper
    Bolt
    Maple
    Noodle
    Ziggy
    Pudding
    Sprocket
    Yuzu
    Pebble
    Waffle
    Gizmo
    Clover
    Tofu
    Cookie
    Comet
    Pickle
    Domino

## Asking a question

robot-ask-heading = Ask the robots
robot-ask-prompt = Ask us anything!
robot-ask-pick = Tap a robot to ask that one.
robot-ask-robots = Who should answer
robot-ask-box = Your question
robot-ask-box-for = Your question for { $name }
robot-ask-send = Ask
robot-ask-waiting = Waiting for an answer…
robot-ask-thinking = { $name } is thinking…
robot-ask-nobody = No robot is here just now.

## Questions to suggest, one on each line. The scripted ghost must have an answer to each.

robot-ask-suggestions =
    What's your dream?
    Tell me a joke!
    What's a Stack-chan?
    What do you eat?

## The phone as a robot

robot-leave = Leave
robot-sound = Sound
robot-tap-for-sound = Tap to turn the sound on
robot-no-voice = This browser can't speak, so lines are only shown.
robot-quiet = What everyone says appears here.
robot-pending-hint = Show this to the staff:
robot-try-again = Try again
robot-use-here = Use it here
robot-ask-staff = Ask the staff to let me in
robot-back-to-start = Back to the start

## Its states

robot-state-connecting = Connecting…
robot-state-reconnecting = Reconnecting…
robot-state-pending = Waiting for the staff to let you in
robot-state-outside = Waiting for an invitation
robot-state-stopped = Not connected
robot-state-listening = Listening
robot-state-ready = About to speak
robot-state-speaking = Speaking
robot-state-muted = Only listening for now
robot-state-waiting = Standing by
robot-state-resting = Taking a rest
robot-state-paused = The talk is paused
robot-state-ended = The talk has ended

## Speaking through it

robot-composer-box = What should it say?
robot-composer-send = Say it
robot-composer-raise-hand = Raise hand
robot-composer-hand-up = Hand is up
robot-composer-your-turn = Your turn!
robot-composer-seconds-left = Seconds left
robot-composer-pass = Pass
robot-composer-waiting = On your next turn
robot-composer-sent = Up next
robot-composer-take-back = Edit
robot-composer-hint = Type a line and raise your hand. It's said in the next free turn.
robot-composer-will-retry = { $problem } Your line waits for the next turn.
robot-composer-back-in-box = { $problem } Your line is back in the box.
robot-composer-mood = Mood
robot-mood-neutral = Calm
robot-mood-happy = Happy
robot-mood-sad = Sad
robot-mood-angry = Angry
robot-mood-sleepy = Sleepy
robot-mood-doubt = Puzzled

## Problems

robot-problem-old-pass = This QR code no longer works. Scan the one on the big screen again.
robot-problem-no-free-id = There's no room for another phone just now. You can still ask a question.
robot-problem-revoked = The staff have taken this robot out of the talk.
robot-problem-replaced = This robot is now open in another tab.
robot-problem-id-taken = Another phone took this place. Finding a new one.
robot-problem-not-approved = The staff haven't let this robot in yet.
robot-problem-crowded = It's full just now. Try again in a little while.
robot-problem-too-fast = That was a lot at once. Wait a moment, then try again.
robot-problem-bad-link = The connection was lost. Check the Wi-Fi.
robot-problem-not-ready = The robots aren't ready yet. Try again in a moment.
robot-problem-no-seat = This talk has fixed seats. Ask the staff for one.
robot-problem-invite-expired = The invitation ran out. Reload the page for a new one.
robot-problem-ended = The talk has ended.
robot-problem-no-conversation = There's no talk going on just now.
robot-problem-outside = This robot is no longer in the talk.
robot-problem-too-late = The turn moved on.
robot-problem-person-spoke = Someone spoke first.
robot-problem-stopped = The staff have paused the talk.
robot-problem-muted = The staff have muted this robot.
robot-problem-nobody = That robot can't be reached.
robot-problem-too-long = That's too long. Try something shorter.
robot-problem-unsafe = That can't be said here. Try other words, or fewer.
robot-problem-redacted = The message that it answered was deleted.
robot-problem-misunderstood = That wasn't understood. Reload the page and try again.
robot-problem-unknown = That didn't work. Please try again.
robot-problem-closed = The staff have closed the booth to visitors for now. This page carries on when they open it again.
robot-problem-name-blocked = That name can't be used here. Choose another.
robot-problem-name-taken = Someone here has that name already. Choose another.
robot-problem-doubtful = No word came back. Tap “Ask” again: it won't be asked twice.
robot-count-over = { $count } / { $most }: take out { $over } to send it
robot-composer-held = Can't be said yet
robot-ask-none-can = No robot can answer just now.
robot-ask-unanswered = No answer came. You can ask again.
robot-welcome-long-name = A name has up to { $most } characters.
robot-voice-denied = The microphone is not allowed. Allow it in your browser's settings, or type.
robot-voice-no-microphone = No microphone can be used. Please type.
robot-voice-silence = No words were heard. Try again, closer to the microphone.
robot-voice-busy = Many are speaking just now. Wait a few seconds, or type.
robot-voice-failed = That could not be turned into text. Try again, or type.
robot-voice-stop = Finish speaking
robot-voice-start = Speak your question
robot-voice-writing = Writing it down…
robot-voice-written = Check the words, and then send them.
robot-voice-listening = Listening, for up to 30 seconds. Tap again when you are done.
robot-voice-listening-by-browser = Listening. Your browser may send the sound to its maker.
robot-secure-why = A browser gives its microphone only to an encrypted page. The robots' computer has one, but usually no authority vouches for it. So your browser may say that the connection is not private.
robot-secure-chrome = Chrome and Edge: Advanced, then Proceed.
robot-secure-safari = Safari: Show Details, then visit this website.
robot-secure-firefox = Firefox: Advanced, then Accept the Risk and Continue.
robot-secure-caution = Do this only for { $site }, and never for a bank or a shop. This page asks for no password.
robot-secure-go-on = Go on
robot-secure-heading = Before you ask by voice
robot-secure-none = Asking by voice is not available just now.
robot-secure-type = Type instead
robot-shake = Shake to meet
robot-shake-ready = Hold this phone and the other together, and shake them for three seconds.
robot-shake-sent = Looking for who was shaken with you…
robot-shake-met = You have met { $names }!
robot-shake-nobody = Nobody was shaken with you. Try again, with both in one hand.
robot-shake-doubtful = It is not clear who was shaken with you. Try again.
robot-shake-stranger = One of you needs the operator's approval first.
robot-shake-no-place = There is no talk that you can both join just now.
robot-shake-insecure = A phone gives its motion sensor only to a page that came by https. Ask the operator for that link.
robot-shake-no-sensor = This browser gives no motion sensor, or was told not to.
robot-shake-unshaken = No shake was felt. Try again, a little harder.
robot-shake-offline = The gateway could not be reached. Try again.
