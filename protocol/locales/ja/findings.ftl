## The hops between bridge and homeserver

health-reload = このフォルダーの registration.yaml をホームサーバーに渡して、再起動するか登録し直してください
health-way-there = ブリッジ → ホームサーバー
health-clock = 時計
health-way-back = ホームサーバー → アプリサービス
health-devices = パペットのデバイス
health-encryption = 暗号化
health-no-network = { $url } のホームサーバーに接続できません（{ $why }）。このマシンのネットワークを確認してください
health-unreachable = { $url } のホームサーバーに接続できません（{ $why }）。起動するか、config.toml の matrix.homeserver を直してください
health-proxy = { $url } のプロキシが { $status } を返しています。その先のホームサーバーを起動してください
health-terms = ホームサーバーの利用規約に同意するまで、発言は送信待ちになります。同意は Element からもできます。{ $error }
health-barred = このアカウントが再び書き込めるようになるまで、発言は送信待ちになります。ホームサーバーの管理者に問い合わせてください。{ $error }
health-signed-out = アカウントがサインアウトされています。会場を止めて、`logout` と `login` を実行してください
health-not-matrix = { $url } は Matrix のホームサーバーとして応答しません。config.toml の matrix.homeserver にクライアント API のアドレスを設定してください
health-unknown-token = ホームサーバーが as_token を認識しません。登録ファイルが読み込まれていないためです。{ $reload }
health-no-namespace = ホームサーバー側の登録に、{ $server } の { $prefix }… の名前空間がありません。{ $reload }
health-other-name = ホームサーバーの名前は { $configured } ではなく { $actual } です。config.toml の matrix.server_name と registration.yaml の名前空間を直してください
health-known-as = { $url } はブリッジを { $user } として認識しています
health-ping-arrives = ping は { $url } に届いています
health-no-pings = ホームサーバーが古く ping に対応していないため、確認していません
health-other-token = ホームサーバーの hs_token が registration.yaml のものと違います。{ $reload }
health-other-answers = このアプリサービス以外のものがホームサーバーに応答しています（{ $message }）。registration.yaml の url（{ $url }）を直し、{ $reload }
health-no-way-back = ホームサーバーからアプリサービスに接続できません。registration.yaml の url（{ $url }）を、ホームサーバーから config.toml の appservice.listen に届くアドレスにし、{ $reload }
health-other-id = ホームサーバーでは、この as_token が { $id } 以外の id で登録されています。{ $reload }
health-no-devices = ホームサーバーがブリッジにデバイスとしての動作を認めていません。暗号化されたルームは使えず、再起動すると発言が重複することがあります。ホームサーバーを更新してください（Synapse 1.141 以降）
health-devices-allowed = ブリッジはデバイスとして動作できます
health-clock-agrees = ホームサーバーの時計と合っています
health-clock-off = ホームサーバーの時計と { $seconds } 秒ずれているため、期限や記録の時刻がずれます。NTP を有効にしてください
health-signed = デバイス { $device } はクロス署名されています
health-unsigned = このデバイスは未検証のため、暗号化されたルームの参加者には警告が出るか、何も表示されません。会場を止めて、`login --recovery-key` を実行してください

## Requests to the homeserver

homeserver-unreachable = ホームサーバーに接続できません: { $why }
homeserver-refused = ホームサーバーが { $status } { $code } を返しました: { $message }
homeserver-not-matrix = 応答（{ $status }）がホームサーバーのものではありません
homeserver-unsendable = リクエストを送れません: { $why }
homeserver-keys = 暗号化の鍵が準備できていません: { $why }
homeserver-no-https = HTTPS を準備できません: { $why }
homeserver-too-long = 応答が { $most_bytes } バイトを超えています
homeserver-bad-name = { $name } は使えません。example.org のような { $most } バイト以内の名前にしてください

## The registration

registration-placeholders = トークンが見本のままです。`init` で新しいトークン入りのファイルを作れます
registration-weak-tokens = as_token と hs_token は、{ $least } 文字以上の別々の値にしてください
registration-bad-url = url は http:// か https:// で始めてください。そうでないとホームサーバーは何も送れません
registration-rate-limited = rate_limited: false を設定してください。そうでないと @{ $prefix }… の各ユーザーは 5 秒に 1 回しか発言できません

## Signing in

account-no-homeserver = { $server } のホームサーバーが見つかりません（{ $why }）。--homeserver でアドレスを指定してください
account-newer-session = アカウントのセッションは、より新しいバージョンで保存されています
account-bad-homeserver = アカウントのホームサーバー: { $why }
account-not-a-homeserver = { $url } はホームサーバーとして応答しません。--homeserver を確認してください（{ $why }）
account-hint-password = パスワードのないアカウントは --sso でサインインします
account-hint-sso = サインオンは 30 秒で切れることがあるので、アドレスはすぐに貼り付けてください
account-no-passwords = { $url } ではパスワードを使えません。--sso でサインインしてください
account-no-sso = { $url } にはシングルサインオンがありません。--sso を外してください
account-no-login-token = そのアドレスには loginToken が含まれていません
account-not-accepted = { $url } に拒否されました。理由: { $message }。{ $hint }
account-too-many-tries = { $url } への試行が多すぎます。数分待ってください
account-cannot-sign-in = { $url } にサインインできません: { $error }
account-wrong-recovery-key = このアカウントのリカバリーキーではありません
account-device-lost = 保存データから自分のデバイスが失われています
account-no-recovery = このアカウントにはリカバリーが設定されていません。Element の「設定」の「暗号化」で設定してください
account-still-unsigned = リカバリーキーは正しいのですが、ホームサーバー上でこのデバイスが署名済みになりません
account-is-none = リカバリーキーを使うのは、通常のアカウントで動く会場だけです

## Minds, voices and listeners

service-status = { $path } で { $status } が返されました
service-not-admitted = { $status } が返されました。token_env で指定したトークンか、入力したキーを確認してください
service-too-long = 応答が { $most_bytes } バイトを超えています
service-late = 時間内に応答がありませんでした
service-unreachable = 接続できません: { $why }
service-not-chat = 応答がチャット補完の形式ではありません
service-broke-off = 応答がエラーで中断されました
service-not-transcription = 応答が文字起こしの形式ではありません
service-no-interface = カードに A2A 1.0 の JSON-RPC インターフェースがありません
service-bad-card-address = カードに書かれたアドレスは使えません: { $why }
service-not-a2a = { $path } の応答（{ $status }）は A2A 1.0 ではありません
service-bad-name = { $name } は名前に使えません。name で別の名前を付けてください
voice-empty-command = コマンドが空です
voice-cannot-run = { $program } を実行できません: { $why }
voice-ended = { $program } が異常終了しました（{ $status }）
voice-none = 声がありません。Open JTalk か espeak-ng をインストールするか、config.toml に [[voice]] を追加してください
voice-failed = 声 { $name } で合成できませんでした: { $why }
voice-late = { $seconds } 秒以内に終わりませんでした
voice-no-speakers = /speakers に話者が見つかりません。接続先は VOICEVOX ですか？
voice-not-wav = 出力が PCM 形式の WAV ファイルではありません: { $why }
voice-out-of-range = 音声は 8〜96 kHz で、{ $seconds } 秒以内である必要があります
voice-silent = 出力が無音です

## Robots that are dialled or driven

reach-no-card = エージェントカードではありません: { $why }
reach-no-answer = 応答がありません
reach-bad-hello = 最初のフレームが正しい hello ではありません: { $why }
reach-hung-up = hello が届く前に切断されました
reach-no-hello = 10 秒待っても hello が届きません。接続先はロボットですか？
reach-unknown-page = トップページが AI_StackChan2 のものでも AI_StackChan_Ex のものでもありません
reach-remedy-ex = AI_StackChan_Ex の既定のビルド m5stack-core2-realtime には音声合成がなく、再起動してしまいます。m5stack-core2 か m5stack-cores3 を書き込んでください
reach-remedy-two = ウェイクワードをオフにし、電源と API キーを確認して、再起動してください
reach-drops-out = せりふを送ると { $count } 回続けて接続が切れたため、送るのをやめています。{ $remedy }

## A factory robot's NVS partition

nvs-full = パーティションにアドレスを入れる空きがありません
nvs-not-stored = アドレスを保存できません: { $why }
nvs-not-read-back = 新しいイメージを正しく読み戻せなかったため、保存しませんでした
nvs-wrong-size = 大きさが { $bytes } バイトですが、出荷時のロボットの NVS パーティションは 16384 バイトです
nvs-empty = 空か、暗号化されているか、壊れているか、NVS とは別のオフセットから読み出されています
nvs-unreadable = NVS として読めません: { $why }

## Stored data

store-in-use = { $path } は別のプロセスが使用中です。そのプロセスを止めるか、別のフォルダーを指定してください
store-missing = { $path } にはまだデータがありません
store-newer = { $path } のデータ形式は { $found } ですが、このバージョンが読めるのは形式 { $known } です。新しいバージョンを使ってください
store-disk = 保存データを読み書きできません: { $why }
store-damaged-value = 保存データに壊れた値があります: { $why }
store-damaged = { $path } が壊れています（{ $why }）。ファイルには手を加えていません。バックアップから復元するか、`stackchan-bridge salvage NEW_FOLDER` で読める部分をコピーしてください
service-no-tool = ツール { $name } がありません。あるのは: { $known }
service-not-mcp = MCP サーバーとして応答しませんでした。起動しているか、トークンが正しいか確認してください
service-tool-refused = リクエストを拒否したか、接続を切りました
service-spoke-for-another = ほかの話者のせりふを書きました
service-only-reasoning = 思考だけを書いて、返答がありませんでした。思考をオフにするか、別のモデルを選んでください
service-nothing-to-say = 声に出せる言葉を何も書きませんでした
service-template-divider = テンプレートには、システムメッセージと合図のあいだに --- の行が必要です
service-template-mistake = テンプレートの { $line } 行目 `{ $written }`: { $why }
service-call-forgotten = 依頼のあとでゴーストが再起動したため、ツールは実行されませんでした
service-calls-waiting = すでに { $most } 件の呼び出しが承認を待っています
service-tool-late = ツールが時間内に応答しませんでした
service-spent = 今日の分のトークンを使い切りました
voice-open-jtalk-incomplete = Open JTalk はありますが、音声ファイルか辞書がありません。インストールするか、{ $variable } で指定してください
voice-kanji-to-espeak = 日本語が espeak-ng に渡りますが、espeak-ng は漢字を読めません。Open JTalk か VOICEVOX を入れて、先に書いてください
voice-speaker-failed = 話者 { $speaker } が使えません。存在しない可能性があります: { $why }
service-no-whole-sentence = 最初の文を書き終える前にトークンを使い切りました
voice-not-opus = ファイルが Ogg 形式の Opus ではないか、壊れています
service-no-model-list = OpenAI 互換のサーバーとしてモデルの一覧を返しません
