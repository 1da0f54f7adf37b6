## In many commands

cli-error = エラー: { $why }
cli-cannot-read = { $path } を読めません
cli-cannot-write = { $path } に書き込めません
cli-stop-venue-first = 先に会場を止めてください
cli-label-join-code = 参加コード
cli-bad-log-level = log.level には error、warn、info、debug、off のどれかを指定してください
cli-no-secret = { $what }: 入力がありません。入力するか、標準入力に1行で渡してください
cli-too-long-for-qr = 長すぎて QR コードに入りません

## Addresses

cli-bad-listen-address = { $text } は 0.0.0.0:{ $gateway_port } のようなアドレスではありません
cli-bad-url = https://matrix.example.org や http://127.0.0.1:8008 のようなアドレスを指定してください
cli-bad-lan-url = http://192.168.1.20 や http://127.0.0.1:8080/v1 のようなアドレスを指定してください

## The folder and its files

cli-no-home-folder = このユーザーにはホームフォルダーがありません。--dir で指定してください
cli-no-record = { $folder } でゲートウェイが動いたことはありません。--dir でフォルダーを指定してください
cli-cannot-make-folder = フォルダー { $path } を作れません
cli-file-too-large = { $path } が { $most_bytes } バイトを超えています
cli-file-encoding = { $path } は UTF-8 でも Shift_JIS でもありません。UTF-8 で保存してください
cli-slip-markdown = この行は Markdown の記号で、ファイルの内容ではありません
cli-slip-wide-space = この行に全角スペースがあります。半角スペースにしてください
cli-slip-no-break-space = この行にノーブレークスペースがあります。半角スペースにしてください
cli-slip-wide-colon = キーの後ろは全角の「：」ではなく、半角のコロンとスペースにしてください
cli-slip-wide-equals = キーの後ろは全角の「＝」ではなく、半角の = にしてください
cli-slip-quotes = 文字列は半角の引用符（"）で囲んでください
cli-snapshot-cannot-write = { $folder } の中に書き込めません
cli-snapshot-venue-stopped = 途中で会場が止まりました。もう一度実行してください
cli-snapshot-no-copy = { $store } を開いているプロセスがコピーを作りません。同じユーザーで実行するか、先に会場を止めてください

## config.toml

cli-config-mistake = { $path } か STACKCHAN_ の環境変数に誤りがあります: { $why }
cli-config-see-line = { $problem }。{ $line } 行目を確認してください: { $what }
cli-config-bad-time = { $text } は "30days"、"12h"、"10min" のような時間ではありません
cli-config-bad-rate = 0.05 から 1000 の間で指定してください
cli-config-matrix-and-link = このフォルダーには [matrix] と gateway.link の両方があります。どちらかにしてください
cli-config-account-and-more = このフォルダーはアカウントにログイン済みで、[matrix] かリンクの設定もあります。`logout` するか、その設定を消してください
cli-config-session-damaged = { $path } が壊れています。削除して、もう一度 `login` してください
cli-config-tls-pair = link.tls_certificate と link.tls_key は両方とも指定してください
cli-config-no-appservice = { $folder } にはアプリサービスがありません。`init` で設定してください
cli-config-variable-unset = { $key }: 環境変数 { $name } が設定されていません
cli-config-variable-name = { $key } には秘密の値そのものではなく、設定済みの環境変数の名前を指定してください
cli-config-shell-shared = a2a.shell: 2つのエージェントに同じシェルが指定されています
cli-config-shell-has-name = a2a: シェルを指定すると、名前と席はそのデバイスのものになります
cli-config-name-characters = { $section }.name: { $name } にコロンやスペースは使えません
cli-config-name-taken = { $section }.name: { $name } はすでに使われています
cli-config-address-under = { $section } のアドレス
cli-config-voice-engine = 声 { $name } には voicevox、openai、command のどれか1つだけを指定してください
cli-config-mqtt-url = mqtt.url には mqtt://127.0.0.1:1883 のようなアドレスを指定してください。ログイン情報は username と password_env に書きます
cli-config-mqtt-prefix = mqtt.prefix には + や # を含まないトピックを指定してください
cli-config-mqtt-username = mqtt.password_env には username も必要です

## Charters

cli-charter-at-line = { $line } 行目: { $why }
cli-charter-empty = 中身が空です。`charter new` でひな形を作れます
cli-charter-see-also = { $why }。{ $slip } 行目も確認してください: { $what }
cli-charter-with-hint = { $problem }。{ $hint }
cli-charter-new-band = { $path }: band を変えるには再起動が必要です
cli-charter-hint-tab = この行にタブがあります。YAML では半角スペースを使ってください
cli-charter-hint-spelling = { $word } の誤りではありませんか？
cli-charter-hint-colon = コロンを含む文字列は引用符で囲んでください
cli-charter-hint-at-sign = @ で始まる文字列は引用符で囲んでください
cli-charter-cannot-write = { $path } に書き込めません。すでにあるファイルは変更しません
cli-charter-written = { $path } を作りました。編集してから、各エージェントに「`stackchan-bridge join --as SEAT` を実行して、表示に従ってください」と伝えてください。
cli-charter-valid-open = { $path } に誤りはありません: { $band }（どのエージェントも参加できます）
cli-charter-valid-seats = { $path } に誤りはありません: { $band }（席: { $seats }）
cli-charter-warning = 注意: { $doubt }
cli-charter-unknown-name = { $key }: { $name } という席や役割はありません

## Reaching a gateway

cli-gateway-needs-token = --gateway には運営のトークンが必要です。STACKCHAN_TOKEN か --token で指定してください
cli-gateway-not-running = { $folder } でゲートウェイが動いていません。`serve` で起動するか、--dir を指定してください
cli-gateway-address = ゲートウェイのアドレス
cli-gateway-no-answer = { $url } のゲートウェイが応答しません。`serve` は動いていますか？
cli-gateway-is-none = { $url } の応答（{ $status }）はゲートウェイのものではありません

## export, import and salvage

cli-archive-no-venue = { $folder } に会場がありません。--dir で指定してください
cli-archive-unusable-name = { $path } の名前は扱えません
cli-archive-cut-short = ファイルが途中で切れています
cli-archive-line-damaged = { $number } 行目が壊れています
cli-archive-too-new = 新しいバージョンで書き出されたファイルです。このプログラムを更新してください
cli-archive-is-none = `export` で書き出したファイルではありません
cli-archive-changed = 書き出した後に変更されています
cli-archive-place-outside = フォルダーの外の場所が指定されています: { $name }
cli-export-exists = { $path } はすでにあるため、変更しません
cli-export-written = { $path } に書き出しました。記録、トークン、鍵が入っているので、人に渡さないでください。
cli-export-left-out = フォルダーの外にあるため、含めていません: { $path }
cli-import-give-new-dir = 新しい --dir を指定してください
cli-import-failed = { $path } からは何も取り込んでいません
cli-import-done = { $folder } に取り込みました。このフォルダーと元のフォルダーの両方を動かさないでください。
cli-folder-not-empty = { $folder } は空ではないため、変更しません。{ $remedy }
cli-salvage-no-venue = { $folder } に会場がありません。壊れたフォルダーを --dir で指定してください
cli-salvage-name-new-folder = 新しいフォルダーを指定してください
cli-salvage-log-in-again = 新しいフォルダーで `logout` と `login` を実行してください
cli-salvage-new-keys = 新しい鍵が作られます
cli-salvage-damaged-keys = { $path }: 鍵が壊れているため、含めていません。{ $remedy }
cli-salvage-cannot-copy = { $path } をコピーできません
cli-salvage-next = 次に実行: stackchan-bridge serve --dir { $folder }
cli-salvage-whole = { $name }: すべて読めました
cli-salvage-part = { $name }: { $expected } 件のうち { $values } 件だけ読めました
cli-salvage-unknown-part = { $name }: { $values } 件を読めました。失われた件数は分かりません
cli-salvage-queue-lost = { $read }。ルームへの送信を待っていたメッセージは失われたかもしれません
cli-salvage-held = 発言が { $lines } 件、ロボットの登録が { $pairings } 件あります
cli-salvage-out-of-order = { $held }。{ $count } 件のメッセージは時刻が失われたため、末尾に置きました
cli-salvage-record = { $read }。{ $held }。フォルダーが覚えていた設定は失われたかもしれないので、--charter と --follow をもう一度指定してください

## init, login and logout

cli-init-done = { $config } と { $file } を作りました。

    次の手順:
      1. registration.yaml をホームサーバーが読める場所にコピーして、ホームサーバーを再起動します。
         Synapse では homeserver.yaml に次を追加します:
             app_service_config_files:
               - { $registration }
         Tuwunel と Continuwuity については docs/how-to/homeserver.md をご覧ください。
      2. 実行します: stackchan-bridge serve --dir { $folder }
cli-init-exists = { $path } はすでにあるため、変更しません。移動するか、別の --dir を指定してください
cli-init-signed-in = このフォルダーはアカウントにログイン済みです。`logout` するか、別の --dir を指定してください
cli-init-fixed-port = --appservice-listen には、ホームサーバーから呼べるよう固定のポートを指定してください
cli-login-has-appservice = { $folder } はすでにアプリサービスで Matrix につながっています。別の --dir を指定してください
cli-login-already = { $folder } はすでに { $user } でログインしています。先に `logout` してください
cli-login-recovery-key = リカバリーキー
cli-login-unverified = { $user } でログインしましたが、検証できていません。`login --recovery-key` でやり直せます
cli-login-verified = このデバイスは検証済みで、暗号化されたルームで使えます。
cli-login-how-to-verify = 暗号化されたルームで使うには、このデバイスを検証してください: stackchan-bridge login --recovery-key
cli-login-next = 次: stackchan-bridge serve --dir { $folder }   (友だちに合流するには --follow リンク を付けます)
cli-login-needs-server = @alice:example.org のような完全な Matrix ID か、--homeserver を指定してください
cli-login-needs-user = @alice:example.org のような Matrix ID を指定するか、--sso でログインしてください
cli-login-password = { $user } のパスワード
cli-login-try-again = { $why }。
    もう一度お試しください。
cli-login-done = { $user } でログインしました。
cli-login-open-browser = ブラウザーで次のアドレスを開いて、ログインしてください:
cli-login-browser-elsewhere = ブラウザーが別のマシンにある場合、最後のページは読み込めません。そのページのアドレスをここに貼り付けてください。
cli-login-venue-name = 会場の名前は { $name } です。別の名前にするには、最初の `serve` に --venue を付けてください。
cli-logout-not-signed-in = { $folder } はログインしていません
cli-logout-failed = ログアウトできていません。それでもセッションを捨てるには、{ $path } を削除してください
cli-logout-done = { $user } からログアウトしました。

## serve, venue, pages and silence

cli-serve-open = 会場を開きました。
cli-serve-open-on-lan = 会場を LAN のみで開きました。`login` か `init` で Matrix につなげます。
cli-serve-label-robots = ロボットの接続先
cli-serve-label-factory = 出荷時ロボット用
cli-serve-label-pages = ページ
cli-serve-pages = `stackchan-bridge pages` でステージとコンソールのリンクを表示します
cli-serve-label-folder = フォルダー
cli-serve-empty-join-code = 参加コードが空です。省略すると自動で作ります
cli-serve-long-join-code = 参加コードは { $most_bytes } バイトまでです
cli-venue-unknown = 会場 { $name } は登録されていません。`venue list` で一覧を表示できます
cli-venue-caps = { $name } の上限は、パペット { $puppets } 体、ルーム { $rooms } 個です。
cli-venue-exists = { $name } は登録済みです。--replace で新しいリンクを発行できます
cli-venue-link-secret = このリンクは秘密の情報で、表示は一度だけです。{ $name } で実行してください: stackchan-bridge gateway --link 'LINK'
cli-venue-link-local = このマシンでのみ使えます。ほかのマシンから使うには、config.toml の [link] に listen と url を設定してください。
cli-venue-link-plain = 暗号化されていません。インターネット越しに使うには、config.toml の [link] に証明書を設定してください。
cli-venue-bad-link-url = link.url には wss://bridge.example.org のようなアドレスを指定してください
cli-pages-stage = ステージ（モニター用）:
cli-pages-visitors = 来場者用（ステージの QR コードと同じ）:
cli-pages-visitors-shut-out = 受付を止めています。コンソールで再開できます
cli-pages-console = コンソール。会場を操作できるリンクなので、QR コードも含めて人に見せないでください:
cli-pages-local = ゲートウェイはこのマシンだけで待ち受けています。スマホから使うには --listen 0.0.0.0:8780 で起動してください。
cli-silence-off = 会場の発言を再開しました。
cli-silence-on = `silence --off` を実行するまで、会場の発言を止めます。

## follow, invite and delete

cli-follow-done = 入室が許可されしだい、ルームに参加します。状況は `status` で確認できます。
cli-follow-hosted = { $id } を主催しています。ロボットを移すには: stackchan-bridge robots invite ROBOT --conversation { $id }
cli-follow-unhosted = { $id } を閉じました。記録は残ります。
cli-unfollow-done = ルームから退出します。--follow や gateway.follow に指定している場合は、そちらからも外してください。
cli-invite-done = { $user } を招待しました。
cli-invite-revoked = このリンクではもう入れません。すでにルームにいる相手はそのまま残ります。
cli-invite-refused = { $user } を断りました。
cli-invite-link = このリンクを友だちに送ってください。コンソールに貼り付けるか、`serve --follow` に渡すと入れます。
cli-invite-link-lasts = { $until } まで、このリンクを持っている人は誰でも入れます。取り消すには: stackchan-bridge invite --revoke { $id }
cli-delete-other-gateway = gateway.json にあるゲートウェイは、このフォルダーを開いていません。コピーしたフォルダーなら、先にそのファイルを削除してください
cli-delete-nothing = 削除する発言は残っていませんでした。
cli-delete-room-asked = 発言を { $lines } 件削除しました。ルームにも削除を依頼します。断られた場合は `status` に表示されます。
cli-delete-room-asked-later = 発言を { $lines } 件削除しました。会場を起動すると、ルームにも削除を依頼します。断られた場合は `status` に表示されます。
cli-delete-stays-in-room = 発言を { $lines } 件削除しました。アプリサービスが古いため、ルームには残ります。モデレーターが Element で削除できます。
cli-delete-done = 発言を { $lines } 件削除しました。

## status

cli-status-venue = 会場 { $venue }
cli-status-venue-on-lan = 会場 { $venue }（LAN のみ）
cli-status-silenced = 発言を停止中。再開するには: silence --off
cli-status-pending = { $name } が承認待ちです: robots approve { $agent }
cli-status-link = リンク: { $state }
cli-status-link-up = 接続中
cli-status-link-connecting = 接続しています
cli-status-host-user = 司会のユーザー: { $user }
cli-status-homeserver = ホームサーバー: { $problem }
cli-status-queued = アプリサービスへの送信を待つメッセージ: { $count }
cli-status-not-sent = 送信待ちがいっぱいで送れなかったメッセージ: { $count }
cli-status-awaited-room = { $room } にはまだ入っていません: { $why }
cli-status-trying = 入室を試しています
cli-status-dormant-room = 会場は { $room } に入っていますが、{ $id } を動かしていません。--follow か --charter を付けて起動し直すか、unfollow { $id } を実行してください
cli-status-conversation = 会話 { $id }: { $phase }（{ $hosting }）
cli-status-conversation-hushed = 会話 { $id }: { $phase }（{ $hosting }、この会場では発言を停止中）
cli-status-room = ルーム: { $name }
cli-status-encrypted = エンドツーエンドで暗号化されています
cli-status-problem = 問題: { $problem }
cli-status-topic = 話題: { $topic }
cli-status-last-decision = 直前の判断: { $what }（{ $reason }）
cli-status-in-seat = { $who }、席 { $seat }
cli-status-at-venue = { $who }、会場 { $venue }
cli-status-wish = { $name } が{ $wish }を求めています。`talk allow` か `talk disallow` で答えてください
cli-status-wish-seat = 席「{ $seat }」
cli-status-wish-powers = 長い持ち時間かツール
cli-status-by-room-paced = 発言順はルーム経由で、レート制限の速さになります。理由: { $why }
cli-status-by-room = 発言順はルーム経由です。理由: { $why }
cli-status-by-lane-in = 発言順はレーン経由です（約 { $delay } ms）
cli-status-by-lane = 発言順はレーン経由です
cli-status-silent-on-lane = { $venue } からレーンの応答がありません。止まっているのかもしれません
cli-status-private-waiting = ほかの会場に届くのを待っている非公開メッセージ: { $count } 件
cli-status-open-link = リンク { $id } は { $until } まで有効です。これまでに入った数: { $count }
cli-status-knock = { $user } がノックしています。許可するには: invite { $quoted }（断るには --refuse を付けます）
cli-status-spent-link = 相手のリンクは、期限切れ、取り消し済み、または使用済みです

## log and explain

cli-log-here = この会場
cli-log-deleted = { $name } のメッセージは削除されました
cli-log-joined = { $name } が参加しました
cli-log-dropped-out = { $name } の接続が切れました
cli-log-back = { $name } が戻りました
cli-log-left = { $name } が退出しました
cli-log-confidence = 確信度 { $confidence }
cli-log-person = 人
cli-log-stand-in = 代理の判断
cli-log-private = 非公開
cli-log-history = 過去の発言
cli-log-late = 遅延
cli-search-empty = 検索する言葉がありません
cli-search-day-has-time = 時刻のない日付を指定するか、--since と --until を使ってください
cli-search-bad-time = 2026-05-31 か "2026-05-31 13:00" の形で指定してください
cli-explain-long-line = { $number } 行目が { $line_bytes } バイトを超えています
cli-explain-unreadable = { $unreadable } 行が、{ $example } のような UTF-8 の JSON ではありませんでした

## requests and trace

cli-requests-none = 進行中の依頼はありません。
cli-requests-none-sent = ゲートウェイから依頼が返りませんでした
cli-requests-void = （無効: ほかの操作と行き違ったか、許可されていません）
cli-requests-a-person = 人
cli-requests-waits = { $who } の対応待ち: { $moves }
cli-requests-waits-away = { $who }（不在）の対応待ち: { $moves }
cli-requests-received = 受信済み
cli-requests-overdue = 期限を { $time } 超過
cli-requests-due = 期限まで { $time }
cli-requests-bad-number = 依頼の番号は R-001 の形で指定してください

## robots and ota-url

cli-robots-approved = { $robot } を承認しました。
cli-robots-empty-name = 新しい名前が空です
cli-robots-no-change = 変更する内容を指定してください。`robots set --help` に一覧があります
cli-robots-tested = { $robot } に発話とうなずきを指示し、完了しました。
cli-robots-unknown = この会場に { $name } というデバイスはありません。`robots` で一覧を表示できます
cli-robots-ambiguous = 同じ名前のロボットが複数あります。ID で指定してください: { $ids }
cli-robots-none = 接続したデバイスはまだありません。
cli-robots-ghost = ゴースト { $ghost }
cli-robots-no-ghost = ゴーストがないため、番は回りません
cli-robots-voice = 声 { $voice }
cli-robots-listening = 聞き取り中
cli-robots-at = アドレス { $url }
cli-robots-pruned = ロボットの登録を { $forgotten } 台分消しました。残りは { $left } 台です。
cli-robots-needs-address = ロボットのアドレスを指定してください。体のないゴーストなら --name を指定します
cli-robots-connected = { $name }（{ $agent }）が接続しました。
cli-robots-not-reached = { $agent } を追加しましたが、まだ接続できていません。ゲートウェイは接続を試し続けます。理由はログをご覧ください
cli-robots-mdns-off = gateway.mdns がオフです。`robots add ADDRESS` でアドレスを直接指定できます
cli-robots-none-nearby = ロボットは見つかりませんでした。多くのロボットは自分を知らせず、会場のネットワークが遮ることもあります。アドレスを直接指定すれば追加できます。
cli-robots-no-lan-address = ゲートウェイの待ち受けアドレスが分かりません。起動し直してください
cli-robots-code-elsewhere = 参加コードはゲートウェイのフォルダーにしかありません。そちらで実行してください
cli-robots-bad-socket-url = ws://stackchan-a.local/conversation のようなアドレスを指定してください
cli-robots-not-found = { $typed } にロボットは見つかりませんでした: { $why }
cli-robots-card-address = カードにあるアドレス
cli-robots-card-differs = hello とカードが別のロボットを指しています
cli-robots-at-other-venue = { $name } はほかの会場にいます。`stackchan-bridge invite @{ $host }` でその会場を招待できます
cli-robots-card-no-socket = { $name } のカードに接続先の WebSocket がありません。ゲートウェイか、自分からゲートウェイに接続するロボットのカードです
cli-ota-makers-server = メーカーのサーバー
cli-ota-before = { $name } でのロボットの問い合わせ先: { $server }
cli-ota-after = { $name } での問い合わせ先: { $server }
cli-ota-others-kept = ほかの { $others } 件の設定は元のままです。どちらのファイルにも Wi-Fi のパスワードが入っているので、人に渡さないでください。
cli-ota-label-write = 書き込むには:
cli-ota-label-undo = 元に戻すには:
cli-ota-bad-address = 192.168.1.10 のような、ゲートウェイの LAN 上のアドレスを指定してください
cli-ota-unreachable = ロボットからは届かないアドレスです。`serve` が表示する LAN の IPv4 アドレスを指定してください
cli-ota-exists = { $path } はすでにあり、バックアップかもしれません。別の名前にしてください

## A seat's commands

cli-seat-input-too-long = 標準入力が長すぎます。メッセージは { $most } バイト未満にしてください
cli-seat-input-encoding = 標準入力は UTF-8 のテキストにしてください
cli-seat-shown-again = 上のメッセージは次回も表示されます
cli-seat-bad-timeout = 秒数か、5min のような時間を指定してください
cli-seat-strange-answer = ゲートウェイから、このバージョンでは扱えない応答がありました
cli-seat-left = { $seat } は席を離れました。
cli-seat-no-gateway = { $why }。または band.yml のあるフォルダーで実行してください（`charter new` で作れます）
cli-seat-cannot-start = ゲートウェイを起動できません
cli-seat-did-not-start = ゲートウェイが起動しませんでした: { $why }
cli-seat-to-and-mention = 非公開の `to` と公開の `mention` は、同時には指定できません
cli-seat-pass-with-more = パスには、本文、依頼、`to` を付けられません
cli-seat-bad-number = { $number } は R-001 のような番号ではありません
cli-seat-needs-type-request = kind、tool、deadline は、type が request のときに指定できます
cli-seat-move-needs-number = move と依頼の番号は両方とも指定してください
cli-config-reading = [[reading]] { $text }: text と say はそれぞれ 1〜{ $most } 文字にしてください
cli-config-fallback = ゴースト { $name }: fallback は次のどれかにしてください: { $others }
cli-config-speaking-seconds = ゴースト { $name }: speaking_seconds は { $least }〜{ $most } にしてください
cli-config-tool-twice = [[mcp]]: ツール { $tool } が2回書かれています
cli-config-most-tools = [[mcp]]: ツールは { $most } 個までです
cli-config-mcp-way = [[mcp]] { $name } には command か url のどちらか一方が必要です
cli-config-notes-owner = [[notes]] { $file } には robot か conversation のどちらか一方が必要です
cli-doctor-mcp = MCP サーバー { $name }
cli-doctor-japanese = 日本語の音声
cli-doctor-turn = 最初の文まで { $first } 秒、1ターン { $whole } 秒でした（上限は { $limit } 秒）
cli-doctor-turn-late = 1ターンに { $whole } 秒かかり、チャーターの上限 { $limit } 秒を超えています。小さいモデルにするか、limits.turn_timeout_ms を増やしてください
cli-prompt-none = { $robot } のプロンプトは残っていません。何か話しかけてから、もう一度試してください。
cli-memory-erased = { $robot } はこれまでの会話を忘れました。記録はそのままです。
cli-memory-none = { $robot } にはまだ要約がなく、誰にも会っていません。
cli-memory-summary = 要約: { $summary }
cli-memory-met = 会った相手: { $names }
cli-log-passages = { $name }に渡したメモ: { $places }
cli-rehearse-no-robots = { $file }: robots に名前が1つ以上必要です
cli-rehearse-first-sound = 最初の音まで
cli-rehearse-waits = 中央値 { $median } 秒、最長 { $longest } 秒
cli-rehearse-facts = 期待した事実
cli-rehearse-unanswered = 答えのない質問
cli-rehearse-lost = 失ったターン
cli-rehearse-repeated = 繰り返した発言
cli-rehearse-shares = ターンの割合
cli-rehearse-tokens = トークン
cli-rehearse-use = { $tokens }（リクエスト { $requests } 回）
cli-rehearse-no-ghost = リハーサルに使う [[ghost]] が config.toml にありません
cli-rehearse-other-ghosts = config.toml に { $name } という [[ghost]] はありません。あるのは { $names } です
cli-rehearse-loading = ゴースト { $name } を読み込んでいます…
cli-rehearse-stopped = リハーサルを途中で止めました。
cli-rehearse-no-seat = 入れないロボットがいました。席のあるチャーターでは、ロボットの名前を席の名前にしてください。
cli-rehearse-missed = ✗ 期待した言葉: { $facts }
cli-doctor-spent = 今日の daily_tokens を使い切っているので、試していません
cli-doctor-notes = メモ { $file }
cli-doctor-notes-for = { $owner } のメモです
cli-doctor-notes-for-nobody = この会場に { $owner } はないので、誰にも届きません。config.toml の名前を直してください
cli-widget-revoked = ウィジェットをルームから外し、リンクを無効にしました。
cli-widget-added = ステージをルームのウィジェットにしました。`widget --revoke` を実行するまで、このリンクを知っている人は見られます:
cli-widget-plain = https で開いた Element は https のページしか表示せず、ほかの場所のメンバーはこの LAN に届きません。その場合は --address を指定してください。
cli-talk-withheld = 記録には残しましたが、禁止語を含むか読める言葉がないため、読み上げも表示もしません。
cli-talk-silenced = 記録には残しましたが、会場の音を止めているため読み上げません。
cli-talk-paused = 記録には残しましたが、会話が一時停止中のため読み上げません。
cli-log-passed = { $name } はパスしました
cli-log-turn-stopped = { $name } の番は、停止の操作で打ち切られました
cli-log-turn-muted = { $name } の番は、ミュートされたため終わりました
cli-log-turn-restarted = { $name } の番は、ゲートウェイの再起動で失われました
cli-log-turn-timeout = { $name } は時間内に答えませんでした
cli-log-turn-ended = { $name } の番は終わりました（{ $reason }）
cli-robots-numbered = 同じ名前のロボットがいるため、名前は { $name } になりました。
cli-charter-twice = 同じキーが2回あります
cli-charter-too-deep = 入れ子が深すぎます
cli-charter-syntax = YAML として読めません。この行と前の行の字下げ、引用符、かっこを確認してください（{ $said }）
cli-charter-no-band = band がありません。{ $what }を書いてください
cli-charter-missing = { $key }: { $name } がありません
cli-charter-no-keys = チャーターは「band: lobby」のような行で書きます
cli-charter-takes = { $key }: { $what }を書いてください
cli-charter-hint-choices = 書けるのは次のものです: { $known }
cli-charter-unknown-key = { $key }: { $name } というキーはありません
cli-charter-unknown-value = { $key }: 「{ $name }」は指定できません
cli-charter-takes-one-of = { $known } のどれか
cli-charter-takes-id = lobby のような、スペースのない短い名前
cli-charter-takes-seat = 「- name: judge」のような席
cli-charter-takes-entry = 文字列か、文字列を値にしたキー（turns は整数）
cli-charter-takes-text = 文字列
cli-charter-takes-list = リスト（下の行に「- 」で始まる項目）
cli-charter-takes-keys = 下の行に、字下げしたキー
cli-charter-takes-number = 20 のような整数
cli-open-press-enter = Enter キーを押すと、このウィンドウを閉じます。
cli-open-running = 会場はすでに動いています。
cli-open-keep-window = ロボットが話している間は、このウィンドウを開いたままにしてください。Ctrl-C で会場を止めます。
cli-open-link = ブラウザーが開かないときは、これを開いてください: { $link }
cli-export-without-keys = コンソールで入力したキーは含まれません。インポートのあとで入力し直してください。
cli-login-taken-up = 動いている会場は、このアカウントを使い始めました。
cli-robots-published = 公開中
cli-verify-wrong = 署名が不正: { $number } 番、{ $name }: { $said }
cli-verify-keys = { $name }: 本体の鍵 { $own }、会場の鍵 { $venue }
cli-verify-counts = ロボットの署名: { $robot }、会場の署名: { $venue }、署名なし: { $unsigned }、不正: { $wrong }
cli-verify-failed = 記録に正しくない署名があります。発言が改変・偽造されたか、署名者の鍵が変わっています
cli-log-signed-robot = ロボットが署名
cli-log-signed-wrong = 署名が不正
cli-log-unsigned = 署名なし
cli-import-record = { $added } 件を追加しました。読むには: stackchan-bridge log --conversation { $id }
cli-import-record-damaged = { $path } はスマホの記録ですが、壊れています
cli-import-other-gateway = このフォルダーのアドレスで別のゲートウェイが応答したため、読み込みませんでした
cli-phone-host-written = { $path } を書き出しました。スマホに送ってください。
