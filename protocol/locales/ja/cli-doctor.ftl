## What is checked

cli-doctor-configuration = 設定
cli-doctor-folder = フォルダー
cli-doctor-data = データ
cli-doctor-keys = 鍵
cli-doctor-charter = チャーター
cli-doctor-services = サービス
cli-doctor-robots-to-gateway = ロボット → ゲートウェイ
cli-doctor-gateway-to-agent = ゲートウェイ → { $address }
cli-doctor-gateway-to-appservice = ゲートウェイ → アプリサービス
cli-doctor-ghost = ゴースト { $name }
cli-doctor-voice = 声 { $name }
cli-doctor-transcription = 文字起こし
cli-doctor-registration = 登録ファイル
cli-doctor-robot = ロボット { $name }
cli-doctor-link = リンク
cli-doctor-running-bridge = 動作中のブリッジ
cli-doctor-room-of = { $id } のルーム
cli-doctor-room = ルーム { $room }

## What is found

cli-doctor-failed = { $count } 件の確認で問題が見つかりました
cli-doctor-in-order = 確認した項目はすべて正常です。
cli-doctor-unwritable = 書き込めません（{ $why }）。所有者のユーザーで実行してください
cli-doctor-writable = 書き込めます
cli-doctor-no-voices = なし（必要なのは出荷時ファームウェアのロボットだけです）
cli-doctor-offer = ゴースト: { $ghosts }、声: { $voices }
cli-doctor-whole = { $path } は正常です
cli-doctor-whole-in-use = { $path } は正常です（動作中の会場が読んだ内容で確認）
cli-doctor-keys-sound = デバイス { $count } 台分のファイルは正常です
cli-doctor-card-in-order = カードは正常です
cli-doctor-answered = { $seconds } 秒で応答しました
cli-doctor-token-taken = この会場のトークンで接続できます
cli-doctor-connecting = まだ接続の途中です。もう一度お試しください
cli-doctor-link-up = 接続中です。送信待ちのメッセージは { $count } 件です
cli-doctor-not-in-room = まだ入っていません。もう一度お試しください
cli-doctor-no-room = ルームはまだありません。上の項目を確認してください
cli-doctor-port-free = このフォルダーでゲートウェイは動いていません。`serve` は { $address } で待ち受けできます
cli-doctor-port-taken = このフォルダーでゲートウェイは動いておらず、{ $address } も使えません（{ $why }）。gateway.listen を変更してください
cli-doctor-none-connected = ゲートウェイは動いていますが、接続は 0 台です。つながるはずなら、アドレス、ファイアウォール、ルーターの端末間通信の制限を確認してください
cli-doctor-connected = ゲートウェイは動いていて、{ $connected } 台が接続中です
cli-doctor-connected-and-pending = ゲートウェイは動いていて、{ $connected } 台が接続中、{ $pending } 台が `robots approve` 待ちです
cli-doctor-through-flag = --link 経由
cli-doctor-no-matrix = 未設定です。`login` か `init` で追加できます
cli-doctor-through-appservice = このフォルダーのアプリサービス経由
cli-doctor-through-account = アカウント { $user } 経由
cli-doctor-through-setting = gateway.link 経由
