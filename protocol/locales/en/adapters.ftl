## What a ghost is told

adapter-your-turn-aside = (It is your turn.)
adapter-your-turn = It is your turn.
adapter-topic = Topic: { $topic }

## What a robot shows or says

adapter-robot-name = Stack-chan { $number }
adapter-awaiting-approval = Waiting for approval: { $agent }
adapter-trial-word = Hello
adapter-fillers = Hmm, / Well, / Let's see, / Ah,
adapter-trial-question = What kind of robot are you?
adapter-tool-result = (Your call of the tool { $tool } is { $state }: { $words })
adapter-line-of-person = { $name } (person): { $words }
adapter-line-of-robot = { $name } (robot): { $words }
adapter-sum-up = Sum up the talk above in at most four short sentences. Keep who said what, and names, numbers and promises.
adapter-tool-bad-call = There is no such tool, or the arguments are not a JSON object.
adapter-tool-waits = It has not been run yet. It waits for a person's approval. Say so.
adapter-tool-failed = The tool has failed: { $why }
adapter-tool-refused = You may not use this tool now. It has not been run.
adapter-picture-unseen = (A picture has been sent, but you cannot see it. Do not guess what it shows.)
adapter-voice-sample = Hello, I am Stack-chan.
