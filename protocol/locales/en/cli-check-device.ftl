## The course of the check

cli-check-cannot-listen = cannot listen on { $address }; stop the gateway, or choose another with --listen
cli-check-point-device = Point the device at ws://{ $address }{ $device_path }. Any join code will do.
cli-check-no-answer = { $url } does not answer
cli-check-unreachable = cannot reach { $url }
cli-check-no-websocket = { $from } connected, but opened no WebSocket.
cli-check-cut-short = The rules after that could not be tried.
cli-check-failed = the device breaks { $broken } of the { $tried } rules that could be tried
cli-check-passed = The device keeps all { $tried } rules that apply to it.

## The rules

cli-rule-hello = The first frame is a valid hello, within 10 s
cli-rule-valid-frames = Every frame is valid JSON text, of a known type
cli-rule-waits-while-pending = It waits for welcome while it is pending
cli-rule-pings = It answers WebSocket pings
cli-rule-ignores-unknown = It ignores unknown frames and fields
cli-rule-joins = It answers invite with join
cli-rule-stays-quiet = It sends no line without a turn, and no played without a play
cli-rule-answers-turn = It answers a turn with one event that has the decisionId
cli-rule-event-ids = Event ids start with the boot's nonce, and are not reused
cli-rule-plays = It answers play with played, and prepare with prepared
cli-rule-survives-cancel = It goes on after a cancel, also of what it does not have
cli-rule-survives-error = It stays connected after an error that does not close the socket
cli-rule-large-frames = It takes a frame as large as its card allows
cli-rule-reconnects = It reconnects when the gateway has gone
cli-rule-backs-off = It waits before it reconnects
cli-rule-keeps-identity = It comes back with the same agentId and secret
cli-rule-resends = It resends an unanswered event unchanged after reconnecting, and at no other time

## How a device breaks them

cli-breach-binary = it sent a binary frame
cli-breach-hung-up = it hung up
cli-breach-no-hello = none came
cli-breach-other-frame-first = another frame came first
cli-breach-second-hello = it sent a second hello on one socket
cli-breach-not-waiting = it sent more than hello and ping
cli-breach-no-pong = no pong came, so a gateway would drop it after 30 s
cli-breach-no-join = no join came with the invitation's conversationId
cli-breach-no-event = no event came in time with the turn's decisionId and conversationId
cli-breach-no-prepared = no prepared came with the prepareId
cli-breach-no-played = no played came with the playId
cli-breach-no-played-large = no played came with the playId; state maxFrameBytes in the card
cli-breach-stray-played = it sent played twice, or for no play that it was given
cli-breach-stray-answer = it answered a turn twice, or one that it was not given
cli-breach-stray-line = it sent a line with no decisionId
cli-breach-stray-resend = it sent an event again that was answered, or on the same socket
cli-breach-id-reused = it used { $id } twice
cli-breach-id-without-nonce = { $id } could come again after a reboot
cli-breach-not-back = it was not back within { $seconds } s
cli-breach-back-at-once = it came back at once; wait about 1 s, and longer each time
cli-breach-other-identity = one of them has changed, so a gateway would refuse it or take it for another
cli-breach-not-resent = its unanswered event did not come again
cli-breach-resent-changed = it came again with another id or content
