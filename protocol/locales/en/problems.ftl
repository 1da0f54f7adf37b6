## The link

link-bad-address = a link looks like wss://HOST/link#TOKEN; copy the whole line that `venue add` printed, in quotes
link-other-version = the gateway speaks link versions { $versions } and the appservice { $version }; update the older of the two
link-not-a-link = the other end does not speak the stackchan-bridge link; check the address
link-bad-permission-key = { $key } is not "*", a server such as "example.org", or "@alice:example.org"
link-no-answer = the appservice did not answer
link-unreachable = cannot reach { $address }: { $why }
link-unknown-token = its token is unknown; get a new link with `venue add`
link-unknown-favour = the appservice is too old for this; update it
link-authority-certificate = its certificate is an authority's; make one with basicConstraints=CA:FALSE
link-private-certificate = { $why }; for a private certificate set gateway.link_ca_file
link-late = no answer in 10 s
link-bad-certificate-file = { $path } is no usable certificate file: { $why }
link-refused = the other end refused the link: { $why }
link-closed = the link was closed
link-silent = the other end has stopped answering
link-taken = another gateway is connected as this venue; each needs a link of its own from `venue add`
link-revoked = its token has been revoked
link-busy = too many requests at once
link-own-venue = { $name } is the name of the appservice's own venue; add one with another name

## Rooms

problem-no-room = { $conversation } has no room
problem-most-rooms = the venue has all its { $most } rooms; `unfollow` one, or have the appservice's max_rooms raised
problem-most-conversations = there are too many conversations
problem-own-room = this venue made that room itself; run it with its charter rather than follow it
problem-most-puppets = the venue has all its { $most } puppets; the appservice's operator can raise max_puppets
problem-moved = the conversation has moved or closed
problem-no-moderator = { $user } is no moderator there
problem-queue-full = { $most } messages wait for it; newer ones stay in the venue's record only
problem-no-public-room = no public room can be had: { $error }. Some homeservers and plans allow none, and matrix.org's free plan may be one; take `access: public` out of the charter, and use `invite`
problem-long-alias = its alias would be too long; shorten the band or the venue's name
problem-left = the venue has left it
problem-bad-room-id = { $room } is no room id
problem-in-room-already = the venue is in that room already, as { $conversation }
problem-upgraded = it has been upgraded; invite { $host } to the new room
problem-out-join = { $host } is no longer in the room; joining it again brings the venue back
problem-out-invite = { $host } is no longer in the room; a new invitation brings the venue back
problem-host-out = the venue's host is no longer in the room
problem-not-a-room = { $room } is not a room: { $why }
problem-not-admitted = the room does not admit this venue yet; ask its owner to run: stackchan-bridge invite '{ $user }'
problem-not-found = the room cannot be found; check its name, or have { $user } invited to it ({ $error })
problem-removed = { $user } was removed from the room

## What did not reach a room

problem-unsent = { $what } could not be sent: { $error }
problem-what-charter = the charter
problem-what-leaving = its leaving
problem-what-member-event = the venue's member event
problem-what-card = the card of { $agent }
problem-what-sign = a sign of life
problem-deletion-unsent = a line that was deleted here stays in the room, since { $error }
problem-message-unsent = a message stays in the venue's record only, since { $error }
problem-not-deleted = a line that was deleted here stays in the room, since { $why }; a moderator can remove it in Element
problem-too-old = it may be too old to be found there

## Inviting

problem-bad-user = { $user } is not a Matrix user ID such as @alice:example.org
problem-try-again = try again in a moment
problem-no-room-yet = { $conversation } has no room yet: { $why }
problem-cannot-invite = cannot invite { $user }: { $error }
problem-cannot-turn-away = cannot say no to { $user }: { $error }
problem-invited-but = { $user } is invited, but { $error }
problem-not-promoted = this venue could not make them a moderator: { $error }
problem-not-knocking = { $user } is not knocking at this room

## Voice messages

problem-no-voice-message = there is no such voice message
problem-voice-message-unfetched = the voice message cannot be fetched: { $why }
problem-unlinked = the venue has no link to Matrix just now
problem-no-file = the appservice gave no file
problem-no-knocking = the room does not let anyone knock, and { $host } cannot change that ({ $error }); have a moderator set it to "Ask to join"
problem-knocked-with-link = the venue has knocked, and is let in once the link's maker runs their venue. If the link has expired or been revoked, they can say yes in their console, or run: stackchan-bridge invite '{ $user }'
problem-knocked = the venue has knocked; the room's owner can say yes in their console, or run: stackchan-bridge invite '{ $user }'
problem-may-not-invite = { $host } may not invite anyone to this room, so a link would admit nobody
problem-deleted-along = a deleted line shared its message with others ({ $count }), and they are deleted too

## Starting

start-follow-needs-matrix = following a room needs Matrix: run `init` for this folder, or give `gateway` a --link
start-same-band = two charters have the band { $id }
start-band-taken = in this folder, { $id } is the record of the room { $asked_as }; choose another band
start-no-mdns = mDNS cannot be used here: { $why }
start-gateway-cannot-listen = cannot listen on { $address }: { $error }; is another gateway running? Choose another address with --listen
start-appservice-cannot-listen = cannot listen on { $address }: { $error }; is another appservice running? Change { $key } in config.toml
start-newer-tokens = it was written by a newer version

## Robots and minds, while they run

running-a2a-error = it answered { $method } with the error { $code }
running-not-a2a = its answer to { $method } is not A2A 1.0
running-gateway-stopped = the gateway has stopped
running-no-answer = it did not answer
running-task-ended = its task ended as { $state }
running-hung-up = it has hung up
running-silent = nothing has come from it for 30 s
running-mqtt-forbidden = it does not let this user read { $prefix }/+/up
running-not-resampled = its sound cannot be resampled: { $why }
running-not-encoded = its sound cannot be encoded: { $why }
running-bad-address = its address is unusable: { $why }
running-another-try = it gets another try at speaking
lane-off = the lane is turned off in config.toml
lane-unsent = nothing can be sent on the lane: { $why }
lane-unsent-there = { $venue } cannot send on the lane
lane-lacking = { $venue } has no lane; it is still starting, runs an older version, or has turned the lane off
lane-unannounced = the lane is still being set up
lane-unheard = what { $venue } sends on the lane does not arrive
lane-unheard-there = the lane does not get through to { $venue }
lane-slow = the homeserver is slow to take it
problem-line-not-in-room = its line has not reached the room
problem-no-widget = { $host } cannot change the room's widgets ({ $error }); make it a moderator there
start-no-private-key = the key's file has no private key in PEM form, or one with a passphrase
reach-needs-code = it asks for the dial code that its screen shows
reach-wrong-code = the dial code is not the one that its screen shows
running-taken-over = another host has dialled it, so it is left alone for five minutes
