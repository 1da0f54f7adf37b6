## The hops between bridge and homeserver

health-reload = give the homeserver this folder's registration.yaml, and restart it or register it anew
health-way-there = bridge → homeserver
health-clock = clock
health-way-back = homeserver → appservice
health-devices = puppets' devices
health-encryption = encryption
health-no-network = cannot reach the homeserver at { $url } ({ $why }); check this machine's network
health-unreachable = cannot reach the homeserver at { $url } ({ $why }); start it, or correct matrix.homeserver in config.toml
health-proxy = the proxy at { $url } answers { $status }; start the homeserver behind it
health-terms = lines wait until the homeserver's terms are accepted, which Element offers too; { $error }
health-barred = lines wait until the homeserver lets this account write again; ask its admin; { $error }
health-signed-out = the account has been signed out; stop the venue, and run `logout` and `login`
health-not-matrix = { $url } does not answer as a Matrix homeserver; set matrix.homeserver in config.toml to its client API
health-unknown-token = the homeserver does not know the as_token, so it has not loaded the registration; { $reload }
health-no-namespace = the homeserver's registration has no namespace for { $prefix }… on { $server }; { $reload }
health-other-name = the homeserver's name is { $actual }, not { $configured }; correct matrix.server_name in config.toml and the namespaces in registration.yaml
health-known-as = { $url } knows the bridge as { $user }
health-ping-arrives = its ping arrives at { $url }
health-no-pings = not checked, since the homeserver is older than pings
health-other-token = the homeserver's hs_token is not the one in registration.yaml; { $reload }
health-other-answers = something other than this appservice answers the homeserver ({ $message }); correct url ({ $url }) in registration.yaml, { $reload }
health-no-way-back = the homeserver cannot reach the appservice; make url ({ $url }) in registration.yaml lead from there to appservice.listen in config.toml, { $reload }
health-other-id = the homeserver knows the as_token under an id other than { $id }; { $reload }
health-no-devices = the homeserver does not let the bridge act as a device, so encrypted rooms will not work, and a restart may repeat a line; update it (Synapse 1.141 or later)
health-devices-allowed = the homeserver lets the bridge act as a device
health-clock-agrees = it agrees with the homeserver's
health-clock-off = it is { $seconds } s from the homeserver's, so deadlines and the record's times will be off; turn on NTP
health-signed = the device { $device } is cross-signed
health-unsigned = this device is not verified, so people in encrypted rooms see a warning or nothing; stop the venue, and run `login --recovery-key`

## Requests to the homeserver

homeserver-unreachable = the homeserver cannot be reached: { $why }
homeserver-refused = the homeserver answered { $status } { $code }: { $message }
homeserver-not-matrix = the answer ({ $status }) is not a homeserver's
homeserver-unsendable = the request cannot be made: { $why }
homeserver-keys = the keys for encryption are not ready: { $why }
homeserver-no-https = cannot set up HTTPS: { $why }
homeserver-too-long = the answer has more than { $most_bytes } bytes
homeserver-bad-name = { $name } is not a name such as example.org, of at most { $most } bytes

## The registration

registration-placeholders = its tokens are the example's placeholders; `init` writes one with fresh tokens
registration-weak-tokens = as_token and hs_token must differ, and have { $least } characters or more
registration-bad-url = url must start with http:// or https://, or the homeserver can send nothing
registration-rate-limited = set rate_limited: false, or each @{ $prefix }… user may send one line in five seconds

## Signing in

account-no-homeserver = no homeserver was found for { $server } ({ $why }); give its address with --homeserver
account-newer-session = the account's session was written by a newer version
account-bad-homeserver = the account's homeserver: { $why }
account-not-a-homeserver = { $url } does not answer as a homeserver; check --homeserver ({ $why })
account-hint-password = An account that has no password signs in with --sso
account-hint-sso = A sign-on may last only 30 seconds, so paste its address at once
account-no-passwords = { $url } takes no passwords; sign in with --sso
account-no-sso = { $url } has no single sign-on; leave out --sso
account-no-login-token = that address has no loginToken in it
account-not-accepted = { $url } did not accept that, and says: { $message }. { $hint }
account-too-many-tries = { $url } has had too many tries; wait a few minutes
account-cannot-sign-in = cannot sign in at { $url }: { $error }
account-wrong-recovery-key = that is not this account's recovery key
account-device-lost = the store has lost its own device
account-no-recovery = this account has no recovery set up; do that in Element, under Settings, Encryption
account-still-unsigned = the recovery key was right, but the homeserver does not show this device as signed
account-is-none = only a venue on an ordinary account takes a recovery key

## Minds, voices and listeners

service-status = it answered { $status } at { $path }
service-not-admitted = it answered { $status }; check the token that token_env names, or the key that was typed in
service-too-long = its answer has more than { $most_bytes } bytes
service-late = it did not answer in time
service-unreachable = it cannot be reached: { $why }
service-not-chat = its answer is not a chat completion
service-broke-off = it broke off with an error
service-not-transcription = its answer is not a transcription
service-no-interface = its card offers no JSON-RPC interface of A2A 1.0
service-bad-card-address = the address in its card is unusable: { $why }
service-not-a2a = what it answered at { $path } ({ $status }) is not A2A 1.0
service-bad-name = { $name } is no usable name; give it another with name
voice-empty-command = its command is empty
voice-cannot-run = { $program } cannot be run: { $why }
voice-ended = { $program } ended with { $status }
voice-none = there is no voice; install Open JTalk or espeak-ng, or add a [[voice]] to config.toml
voice-failed = the voice { $name } failed: { $why }
voice-late = it took more than { $seconds } s
voice-no-speakers = it lists no speaker at /speakers; is it VOICEVOX?
voice-not-wav = what it made is not a WAV file of PCM sound: { $why }
voice-out-of-range = its sound must have 8 to 96 kHz, and last at most { $seconds } s
voice-silent = what it made is silent

## Robots that are dialled or driven

reach-no-card = that is no Agent Card: { $why }
reach-no-answer = it does not answer
reach-bad-hello = its first frame is no valid hello: { $why }
reach-hung-up = it hung up before it had said hello
reach-no-hello = it said no hello within 10 s; is it a robot?
reach-unknown-page = its front page is neither AI_StackChan2's nor AI_StackChan_Ex's
reach-remedy-ex = AI_StackChan_Ex's default build, m5stack-core2-realtime, has no speech engine and reboots; flash m5stack-core2 or m5stack-cores3
reach-remedy-two = Switch its wake word off, check its power and its API keys, and restart it
reach-drops-out = it dropped out at each of its last { $count } lines, so it is sent no more. { $remedy }

## A factory robot's NVS partition

nvs-full = the partition has no room for the address
nvs-not-stored = the address cannot be stored: { $why }
nvs-not-read-back = the new image does not read back as it should, so it was not kept
nvs-wrong-size = it has { $bytes } bytes, and a factory robot's NVS partition has 16384
nvs-empty = it is empty, encrypted or damaged, or was read from another offset than NVS has
nvs-unreadable = it cannot be read as NVS: { $why }

## Stored data

store-in-use = { $path } is in use by another process; stop that one, or give this one a folder of its own
store-missing = { $path } holds no data yet
store-newer = { $path } has data format { $found }, and this version reads format { $known }; use a newer version
store-disk = the store cannot be read or written: { $why }
store-damaged-value = the store holds a damaged value: { $why }
store-damaged = { $path } is damaged: { $why }. It has been left as it is. Restore a backup, or copy what can be read with `stackchan-bridge salvage NEW_FOLDER`
service-no-tool = it has no tool { $name }; it has: { $known }
service-not-mcp = it did not answer as an MCP server; check that it runs, and its token
service-tool-refused = it refused the request, or hung up
service-spoke-for-another = it wrote another speaker's line
service-only-reasoning = it wrote only reasoning and no answer; turn its thinking off, or choose another model
service-nothing-to-say = it wrote nothing that can be said
service-template-divider = a template needs a line --- between the system's message and the cue
service-template-mistake = line { $line } of the template, `{ $written }`: { $why }
service-call-forgotten = the ghost has restarted since it asked, so the tool was not run
service-calls-waiting = { $most } calls wait for approval already
service-tool-late = a tool did not answer in time
service-spent = it has used its tokens for today
voice-open-jtalk-incomplete = Open JTalk is installed, but its voice file or dictionary is not. Install that, or name it in { $variable }
voice-kanji-to-espeak = Japanese would go to espeak-ng, which cannot read kanji. Install Open JTalk or VOICEVOX, and put it first
voice-speaker-failed = its speaker { $speaker } does not work, and may not exist: { $why }
service-no-whole-sentence = it used up its tokens before the end of its first sentence
voice-not-opus = the file is not Opus in Ogg, or is damaged
service-no-model-list = it does not list its models as an OpenAI-compatible server does
