# What --help prints. src/help.rs says how the ids are made.

## Arguments that several commands have

help--dir = 設定とデータのフォルダー [既定: ユーザーのデータフォルダーの stackchan-bridge]
help--gateway = 別のマシンにあるゲートウェイのアドレス（--dir の代わり）
help--token = 運営のトークン（そのゲートウェイのフォルダーの gateway.json にあります）か、`token` で作った席のトークン
help--conversation = [既定: 最初の会話]
help--listen = ロボットの接続先 [既定: 0.0.0.0:8780]
help--venue = 会場の名前 [既定: 前回の名前、なければ home]
help--join_code = 新しいロボットが示す参加コード [既定: 初回に自動で作り、表示します]
help--charter = このファイルに書かれた会話を開きます [既定: このフォルダーで前回動かした会話]
help--follow = この Matrix ルームに参加します。友だちのリンク、エイリアス、ID のどれかで指定します
help--lobby = 誰でも入れるロビーを開き、フォルダーが覚えているチャーターとルームを忘れます
help--no_mdns = ゲートウェイを LAN に知らせません
help--ghost = config.toml の [[ghost]] の名前、scripted（台本）、default（その先頭）、own（ゲートウェイのゴーストを使わない）のどれか
help--persona = 性格。そのロボットのゴーストだけに伝わります
help--persona_file = 性格をファイルから読みます
help--voice = 出荷時ファームウェアのロボットと、ステージでの読み上げに使う声（VOICE か VOICE:SPEAKER）
help--listening = 出荷時ファームウェアのロボットのマイクの音を文字にします。先に持ち主の了承を得てください
help--position = 客席から見て左からの並び順。ほかのロボットがそちらを向きます
help--mirrored = 首の向きを左右反転します（話し手と逆を向く出荷時ファームウェアのロボット用）

## Each command, with its own arguments

help-stackchan-bridge = スタックチャン、AI エージェント、人が、LAN や Matrix を通じて順番に会話できるようにします。コマンドを省くと、会場を開いてコンソールを表示します

help-demo = 設定なしで、システム全体をこのマシンで動かします
help-demo--turns = すべての会場でこの件数の発言が流れたら終了します
help-demo--lan = LAN から、実機のロボットやスマホの Matrix クライアントが参加できるようにします
help-demo--language = ロボットが話す言語 [既定: チャーターの言語、なければシステムの言語]
help-demo--charter = このチャーターを、各席に模擬ロボットを置いて動かします
help-demo--no_mdns = --lan のとき、ゲートウェイを LAN に知らせません
help-demo--no_open = ステージのリンクを開かず、表示だけします

help-init = 自分のホームサーバー用に config.toml と registration.yaml を作ります
help-init--homeserver = このマシンから見た、ホームサーバーのクライアント API
help-init--server_name = ホームサーバーの名前（Matrix ID の最初のコロンより後ろ）
help-init--appservice_listen = アプリサービスがホームサーバーを待ち受けるアドレス [既定: 127.0.0.1:8781]
help-init--appservice_url = ホームサーバーから見たそのアドレス（異なる場合）

help-login = `init` の代わりに、通常の Matrix アカウントにログインします
help-login--user = 自分の Matrix ID（例: @alice:example.org）。パスワードは入力を求めるか、標準入力から読みます
help-login--homeserver = ホームサーバーのアドレス [既定: ID から調べます]
help-login--sso = パスワードの代わりに、ブラウザーでログインします
help-login--recovery_key = リカバリーキーも入力して、このデバイスを検証します。後から単独でも使えます

help-logout = そのアカウントからログアウトします

help-serve = 会場を動かします。フォルダーに設定があれば、アプリサービスも動かします

help-gateway = 会場だけを動かします。別の場所のアプリサービスにも接続できます
help-gateway--link = `venue add` が表示した文字列。会場の名前もこれで決まります

help-appservice = アプリサービスだけを動かします

help-venue = このアプリサービスに接続できる会場を管理します
help-venue-add = 会場を登録し、その会場の `gateway --link` に渡す文字列を表示します
help-venue-add--replace = 登録済みの会場に新しいリンクを発行します。古いリンクは使えなくなります
help-venue-revoke = 会場のリンクを取り消します。動作中のアプリサービスは1秒以内に切断します
help-venue-cap = 会場ごとの上限を表示、変更します
help-venue-list = 登録済みの会場を表示します

help-invite = 人や友だちの会場をルームに招待します
help-invite--user = Matrix のユーザー ID（例: @alice:example.org）
help-invite--moderator = !sc での進行、ロボットの退出、発言の削除も許可します
help-invite--conversation = 招待先のルームの会話 [既定: 最初の会話]
help-invite--refuse = 招待する代わりに、そのユーザーのノックを断ります
help-invite--link = 友だちの会場が入れるリンクと QR コードを作ります
help-invite--expires = リンクの有効期間。2h や 30days など [既定: 7days]
help-invite--revoke = この ID のリンクを取り消します。ID は `status` で確認できます

help-follow = ルームに参加します
help-follow--room = 友だちのリンク、またはルームのエイリアス、ID、matrix.to のリンク

help-unfollow = ルームから退出します
help-unfollow--conversation = `status` に表示される会話の ID か、`follow` に指定したルーム

help-doctor = 保存データと、ロボットからルームまでの経路を調べ、問題の直し方を表示します

help-status = リンクの状態、会話、参加者を表示します
help-status--json = 運営用 API の応答をそのまま表示します

help-pages = ステージとコンソールのリンクを表示します
help-pages--renew = 先にステージと来場者のリンクを更新し、古いリンクでの接続をすべて切ります

help-silence = 会場全体の発言をすぐに止めます
help-silence--off = 会場の発言を再開します

help-robots = ロボットの一覧、追加、承認、名前の変更、テスト、承認の取り消しを行います
help-robots-list = 各ロボットの状態、ゴースト、声を表示します（既定）
help-robots-approve = 参加コードなしで接続したロボットを承認します。ゴーストがなければ、標準のゴーストを付けます
help-robots-approve--name = みんなが呼ぶ名前
help-robots-add = 自分からは接続しないロボットを追加します。アドレスを省くと、体のないゴーストを追加します
help-robots-add--address = AI_StackChan2、AI_StackChan_Ex、Agent Card のアドレス、または ws://NAME.local/conversation
help-robots-add--name = { help-robots-approve--name }
help-robots-rename = ロボットの名前を変更します
help-robots-set = ロボットのゴースト、性格、声、聞き取りを変更します
help-robots-set--name = { help-robots-approve--name }
help-robots-test = ロボットに発話とうなずきをさせます
help-robots-test--text = [既定: あいさつ]
help-robots-revoke = ロボットを切断し、鍵と設定を消します。戻るには、参加コードがあっても `approve` が必要です
help-robots-prune = オフラインで設定のないロボットの登録をすべて消します
help-robots-invite = 名前かカードのアドレスで、ロボットを会話に招待します
help-robots-nearby = LAN で自分を知らせているロボットとゲートウェイを表示します
help-robots-code = 参加コードを表示します
help-robots-code--renew = 先に更新します。登録済みのロボットはそのまま使えます
help-robots-qr = ゲートウェイのアドレスと参加コードを QR コードで表示します

help-ota-url = 出荷時ファームウェアのロボットが問い合わせるサーバーを、設定のバックアップ上で表示、変更します
help-ota-url--image = バックアップのファイル。変更はしません
help-ota-url--set = ゲートウェイの LAN 上のアドレス（例: 192.168.1.10）
help-ota-url--clear = 問い合わせ先をメーカーのサーバーに戻します
help-ota-url--out = 新しいイメージのファイル。まだない名前を指定します
help-after-ota-url = 先にパーティションをバックアップしてください: esptool --chip esp32s3 read-flash 0x9000 0x4000 backup.bin

help-check-device = デバイスをプロトコルに沿って試し、守られていないルールを報告します
help-check-device--listen = デバイスの接続先
help-check-device--dial = 待ち受けているデバイスに接続します（例: ws://192.168.1.20/conversation）
help-check-device--patience = 応答1つあたりの制限時間

help-talk = 会話を進行したり、発言したりします
help-talk-say--to = 話しかける相手
help-talk-say--name = ロボットに伝える自分の名前
help-talk-start--again = 終わった会話も再開します
help-talk-grant--changes = 例: canAccessHostTools=true、transcriptVisibility=none

help-requests = 進行中の依頼と次に対応する相手を表示します。人として依頼を進めることもできます
help-requests--action = 人として行う操作: approve、reject、withdraw。自分あての依頼には start、complete、fail も使えます
help-requests--text = 理由。却下には必須です
help-requests--all = 終わった依頼も表示します
help-requests--json = 運営用 API の形式で、依頼を1行に1件ずつ表示します

help-trace = 依頼の経過をすべて表示します
help-trace--request = 例: R-001
help-trace--json = { help-requests--json }

help-log = 会話の記録を表示、検索します。ゲートウェイが止まっていても使えます
help-log--seat = この席が見てよいメッセージだけを表示します
help-log--json = ConversationEvent を、時刻と番号付きで1行に1件ずつ表示します
help-log--decisions = イベントの代わりに、HostDecision を JSON で1行に1件ずつ表示します
help-log--watch = 会話が進むのに合わせて表示し続けます
help-log--numbers = `delete` で使う番号を、各発言の前に付けます
help-log--text = この言葉を含む発言だけ。大文字と小文字、全角と半角、ひらがなとカタカナは区別しません
help-log--speaker = 名前にこの文字を含むか、この ID の話し手の発言だけ
help-log--date = この日だけ（例: 2026-05-31）。このマシンのタイムゾーンで数えます
help-log--since = この日か時刻から（例: "2026-05-31 13:00"）
help-log--until = この時刻か、この日の終わりまで

help-delete = 発言1件か、ある人の全発言を、記録、ルーム、ゴーストから削除します
help-delete--line = `log --numbers` で表示される発言の番号
help-delete--from = この人かロボット（名前か ID）の発言をすべて削除します
help-delete--conversation = [既定: 番号を指定したときは最初の会話、--from ではすべての会話]

help-charter = チャーターを確認するか、ひな形を作ります
help-charter-check = チャーターが正しいかを調べ、誤りがあればその場所を表示します
help-charter-new = チャーターのひな形を作ります
help-charter-new--band = 会話の ID

help-join = 席に着いて、説明を表示します。band.yml があれば、必要に応じてゲートウェイを起動します
help-join--seat = チャーターにある自分の席。席のない会話では好きな名前
help-join--conversation = [既定: その席がある会話]
help-join--json = エラーのときも含め、JSON オブジェクトを1つ表示します
help-after-join = 終了コード: 0 完了、1 失敗、2 使い方の誤り、3 時間切れ（もう一度実行）、4 会話が終了、5 自分の番ではない、6 席がないか未参加、7 拒否

help-send = 席から発言します。本文を - にすると標準入力から読みます
help-send--text = 発言の内容
help-send--kind = 審判の result は会話を終えます。request には番号が付き、`to` か `mention` が必要です
help-send--to = このメンバーだけに非公開で送ります。番は不要です
help-send--mention = 公開の場で、このメンバーに話しかけます
help-send--pass = 何も言わずに番を譲ります
help-send--action = 依頼を進めます: approve、reject、start、complete、revert、fail、resubmit、withdraw、handoff
help-send--request = 進める依頼（例: R-001）
help-send--request_kind = 新しい依頼の種類。チャーターの承認ルールはこれで決まります
help-send--tool = 新しい依頼で使用を求めるツール
help-send--deadline = 新しい依頼の期限（例: 10min）
help-send--id = 何度実行しても、この ID のメッセージは1回だけ送ります
help-send--seat = { help-join--seat }
help-send--conversation = { help-join--conversation }
help-send--json = { help-join--json }
help-after-send = { help-after-join }

help-inbox = 席がまだ受け取っていないメッセージを表示します
help-inbox--seat = { help-join--seat }
help-inbox--conversation = { help-join--conversation }
help-inbox--json = { help-join--json }
help-after-inbox = { help-after-join }

help-wait = メッセージか自分の番を待ち、新着を表示します
help-wait--until_from = このメンバーからのメッセージを待ちます
help-wait--my_turn = 自分の番まで待ちます
help-wait--timeout = 待つ秒数か、5min のような時間。既定値は、エージェントのコマンドの制限時間より短くしてあります
help-wait--seat = { help-join--seat }
help-wait--conversation = { help-join--conversation }
help-wait--json = { help-join--json }
help-after-wait = { help-after-join }

help-leave = 席を離れます
help-leave--seat = { help-join--seat }
help-leave--conversation = { help-join--conversation }
help-leave--json = { help-join--json }
help-after-leave = { help-after-join }

help-token = 別のマシンのエージェント用に、1つの席だけを使えるトークンを表示します
help-token--seat = { help-join--seat }
help-token--conversation = { help-join--conversation }
help-token--json = { help-join--json }

help-mcp = 席を MCP のツールとして、標準入出力で提供します
help-mcp--seat = { help-join--seat }
help-mcp--conversation = { help-join--conversation }

help-export = 会場のフォルダー全体を1つのファイルに書き出します。動作中でも使えます
help-export--file = アーカイブのファイル

help-import = 書き出したファイルからフォルダーを作ります。スマホが書き出した記録も読み込めます
help-import--file = { help-export--file }

help-salvage = 壊れたフォルダーから、読める内容を新しいフォルダーにコピーします
help-salvage--new_folder = コピー先。壊れたフォルダーは変更しません

help-explain = 各発言が誰あてかを判定します。members、from、text を持つ JSON を標準入力から1行ずつ読みます

help-schema = デバイスプロトコルの JSON Schema を表示します

help-completions = コマンドラインの補完スクリプトを表示します
help-prompt = ロボットのモデルに最後に送った内容、またはそのテンプレートを表示します
help-prompt--robot = 省くと、コピーして書き換えるための標準テンプレートを表示します
help-prompt--language = テンプレートの言語
help-memory = ロボットのゴーストが覚えていることを表示、または消去します
help-memory--robot = 名前か ID
help-memory--erase = これまでの会話と、会った相手を忘れさせます
help-rehearse = 台本の来場者でゴーストを試して、結果を報告します
help-rehearse--script = ロボット、メモ、質問を書いた YAML ファイル。省くと見本のブースを使います
help-rehearse--ghost = config.toml のどのゴーストを使うか。省くと最初のもの
help-rehearse--example = コピーして書き換えるための見本の台本を表示します
help-host = チャーターの会話を、専用のルームでこれから主催します
help-host--file = チャーターのファイル。あとから編集しても反映されません
help-unhost = `host` やコンソールで始めた会話の主催をやめます
help-unhost--conversation = 会話の ID。`status` で確認できます
help-widget = ステージを、見るだけのウィジェットとしてルームに表示します
help-widget--address = ルームのメンバーがこのゲートウェイに届くアドレス。例: https://booth.example.org [既定: LAN 上のアドレス]
help-widget--revoke = ルームから外し、リンクを無効にします
help--code = 接続を待つロボットの画面に表示されている接続コード
help--publish = 公開カードを OASF レコードと ActivityPub アクターとして公開します
help-robots-forget-keys = ロボットとその会場の署名鍵を忘れ、次に届いた鍵を信頼します
help-robots-forget-keys--robot = この会場かほかの会場のロボットの名前または ID
help-log--verify = 署名を検証し、正しくないものがあれば失敗します
help-phone-host = ゲートウェイなしでスマホをホストにするページを書き出します
help-phone-host--file = 書き出す先
