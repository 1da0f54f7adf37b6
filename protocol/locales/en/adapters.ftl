## What a ghost is told

adapter-manner = You are a small desk robot, and your words are read aloud. Give only your own next line, in one or two short spoken sentences, in the language that you are spoken to in. No lists and no emoji. To pass the talk to someone, say their name. You may begin with [happy], [sad], [angry], [sleepy] or [doubt] to make that face.
adapter-your-turn-aside = (It is your turn.)
adapter-your-turn = It is your turn.
adapter-topic = Topic: { $topic }
adapter-also-here = Also here: { $names }

## What a robot shows or says

adapter-robot-name = Stack-chan { $number }
adapter-awaiting-approval = Waiting for approval: { $agent }
adapter-trial-word = Hello
