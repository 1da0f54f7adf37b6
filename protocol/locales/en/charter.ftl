## What is wrong with a name. $what says which name it is, such as a charter's key.

name-invalid = { $what } must be 1 to { $most } characters, with no control characters

## What is wrong with a charter. Its keys are not translated, $at counts from 0, and $user and $name come in quotes.

charter-out-of-range = { $key }: { $value } is outside { $least } to { $most }
charter-not-a-user-id = matrix.{ $key }[{ $at }]: { $user } is not a Matrix user ID such as "@alice:example.org"
charter-brief-too-long = members[{ $at }].brief: it has at most { $most } bytes
charter-too-large = without its briefs the charter takes { $bytes } bytes, and the limit is { $most }
charter-too-many-seats = members: there can be at most { $most } seats
charter-seat-named-twice = members[{ $at }].name: two seats are named { $name }
charter-host-needs-seat = host.seat: an agentParticipant host needs a seat
charter-host-seat-unknown = host.seat: no member is named { $name }
charter-topic-length = a topic has 1 to { $most } characters
charter-topic-invalid = topics[{ $at }]: { $why }
charter-safety-word-empty = safety: a blocked word or a secret is empty
