## The course of the check

cli-check-cannot-listen = { $address } で待ち受けできません。ゲートウェイを止めるか、--listen で別のアドレスを指定してください
cli-check-point-device = デバイスの接続先を ws://{ $address }{ $device_path } にしてください。参加コードは何でも構いません。
cli-check-no-answer = { $url } が応答しません
cli-check-unreachable = { $url } に接続できません
cli-check-no-websocket = { $from } から接続がありましたが、WebSocket は開かれませんでした。
cli-check-cut-short = これ以降のルールは確認できませんでした。
cli-check-failed = 確認できた { $tried } 件のルールのうち、{ $broken } 件が守られていません
cli-check-passed = このデバイスは、該当する { $tried } 件のルールをすべて守っています。

## The rules

cli-rule-hello = 10 秒以内に、最初のフレームとして正しい hello を送る
cli-rule-valid-frames = フレームはすべて、既知の type を持つ正しい JSON テキストである
cli-rule-waits-while-pending = pending の間は welcome を待つ
cli-rule-pings = WebSocket の ping に応答する
cli-rule-ignores-unknown = 知らないフレームやフィールドを無視する
cli-rule-joins = invite に join で応答する
cli-rule-stays-quiet = turn なしに発言せず、play なしに played を送らない
cli-rule-answers-turn = turn には、decisionId を付けた event 1つで応答する
cli-rule-event-ids = イベント ID は起動ごとの nonce で始まり、再利用しない
cli-rule-plays = play に played で、prepare に prepared で応答する
cli-rule-survives-cancel = 心当たりのないものも含め、cancel の後も動き続ける
cli-rule-survives-error = ソケットを閉じない error の後も接続を保つ
cli-rule-large-frames = カードで示した大きさまでのフレームを受け取れる
cli-rule-reconnects = ゲートウェイとの接続が切れたら再接続する
cli-rule-backs-off = 再接続の前に少し待つ
cli-rule-keeps-identity = 同じ agentId と secret で再接続する
cli-rule-resends = 応答のなかった event は再接続後にそのまま再送し、それ以外では再送しない

## How a device breaks them

cli-breach-binary = バイナリのフレームが送られました
cli-breach-hung-up = 接続が切られました
cli-breach-no-hello = 届きませんでした
cli-breach-other-frame-first = 別のフレームが先に届きました
cli-breach-second-hello = 同じソケットで2回目の hello が送られました
cli-breach-not-waiting = hello と ping 以外が送られました
cli-breach-no-pong = pong が届きません。ゲートウェイは 30 秒後に切断します
cli-breach-no-join = 招待の conversationId を付けた join が届きませんでした
cli-breach-no-event = turn の decisionId と conversationId を付けた event が時間内に届きませんでした
cli-breach-no-prepared = prepareId を付けた prepared が届きませんでした
cli-breach-no-played = playId を付けた played が届きませんでした
cli-breach-no-played-large = playId を付けた played が届きませんでした。カードに maxFrameBytes を書いてください
cli-breach-stray-played = played が2回、または指示していない play に対して送られました
cli-breach-stray-answer = 同じ turn に2回、または渡していない turn に応答しました
cli-breach-stray-line = decisionId のない発言が送られました
cli-breach-stray-resend = 応答済みの event が、または同じソケットで、再送されました
cli-breach-id-reused = { $id } が2回使われました
cli-breach-id-without-nonce = { $id } は再起動後に重複するおそれがあります
cli-breach-not-back = { $seconds } 秒以内に再接続しませんでした
cli-breach-back-at-once = すぐに再接続しました。まず1秒ほど待ち、回を追って長くしてください
cli-breach-other-identity = どちらかが変わっています。ゲートウェイは接続を断るか、別のデバイスとして扱います
cli-breach-not-resent = 応答のなかった event が再送されませんでした
cli-breach-resent-changed = ID か内容を変えて再送されました
