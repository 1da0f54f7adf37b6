## The link

link-bad-address = リンクは wss://HOST/link#TOKEN の形式です。`venue add` が表示した行全体を、引用符で囲んで貼り付けてください
link-other-version = リンクのバージョンが合いません（ゲートウェイは { $versions }、アプリサービスは { $version }）。古いほうを更新してください
link-not-a-link = 接続先が stackchan-bridge のリンクとして応答しません。アドレスを確認してください
link-bad-permission-key = { $key } は使えません。"*"、"example.org" のようなサーバー名、"@alice:example.org" のようなユーザー ID のいずれかにしてください
link-no-answer = アプリサービスから応答がありませんでした
link-unreachable = { $address } に接続できません: { $why }
link-unknown-token = トークンが登録されていません。`venue add` で新しいリンクを発行してください
link-unknown-favour = アプリサービスが古いため、この操作はできません。更新してください
link-authority-certificate = 接続先の証明書が認証局用のものです。basicConstraints=CA:FALSE で作り直してください
link-private-certificate = { $why }。自前の証明書を使う場合は gateway.link_ca_file を設定してください
link-late = 10 秒待っても応答がありません
link-bad-certificate-file = { $path } は証明書ファイルとして使えません: { $why }
link-refused = 接続先にリンクを拒否されました: { $why }
link-closed = リンクが切断されました
link-silent = 接続先からの応答が途絶えました
link-taken = 別のゲートウェイがこの会場として接続しています。ゲートウェイごとに `venue add` でリンクを発行してください
link-revoked = トークンが取り消されています
link-busy = 同時のリクエストが多すぎます
link-own-venue = { $name } はアプリサービス自身の会場の名前です。別の名前で会場を追加してください

## Rooms

problem-no-room = { $conversation } にはルームがありません
problem-most-rooms = 会場のルーム数が上限の { $most } に達しています。どれかを `unfollow` するか、アプリサービスの max_rooms を増やしてもらってください
problem-most-conversations = 会話が多すぎます
problem-own-room = そのルームはこの会場が作ったものです。フォローするのではなく、そのチャーターで動かしてください
problem-most-puppets = 会場のパペット数が上限の { $most } に達しています。アプリサービスの運用者が max_puppets を増やせます
problem-moved = 会話は移動したか、終了しています
problem-no-moderator = { $user } はそのルームのモデレーターではありません
problem-queue-full = { $most } 件のメッセージが送信待ちです。これより新しいものは会場の記録にだけ残ります
problem-no-public-room = 公開ルームにできません: { $error }。ホームサーバーやプランによっては公開ルームを作れず、matrix.org の無料プランもその可能性があります。チャーターから `access: public` を外し、`invite` を使ってください
problem-long-alias = ルームのエイリアスが長くなりすぎます。バンドか会場の名前を短くしてください
problem-left = 会場はこのルームから退出しています
problem-bad-room-id = { $room } はルーム ID ではありません
problem-in-room-already = 会場はすでに { $conversation } としてそのルームに参加しています
problem-upgraded = ルームがアップグレードされました。新しいルームに { $host } を招待してください
problem-out-join = { $host } はもうルームにいません。参加し直すと会場も戻ります
problem-out-invite = { $host } はもうルームにいません。もう一度招待すると会場も戻ります
problem-host-out = 会場の司会がもうルームにいません
problem-not-a-room = { $room } はルームの指定として正しくありません: { $why }
problem-not-admitted = この会場はまだルームへの参加を許可されていません。ルームの持ち主に次のコマンドを実行してもらってください: stackchan-bridge invite '{ $user }'
problem-not-found = ルームが見つかりません。名前を確認するか、{ $user } を招待してもらってください（{ $error }）
problem-removed = { $user } はルームから退出させられています

## What did not reach a room

problem-unsent = { $what }を送信できませんでした: { $error }
problem-what-charter = チャーター
problem-what-leaving = 退出の知らせ
problem-what-member-event = 会場のメンバーイベント
problem-what-card = { $agent } のカード
problem-what-sign = 稼働中の合図
problem-deletion-unsent = ここで削除した発言がルームに残っています。理由: { $error }
problem-message-unsent = メッセージが会場の記録にしか残っていません。理由: { $error }
problem-not-deleted = ここで削除した発言がルームに残っています（{ $why }）。モデレーターなら Element で削除できます
problem-too-old = 古すぎてルームで見つからない可能性があります

## Inviting

problem-bad-user = { $user } は Matrix のユーザー ID ではありません。@alice:example.org のように指定してください
problem-try-again = 少し待ってからやり直してください
problem-no-room-yet = { $conversation } にはまだルームがありません: { $why }
problem-cannot-invite = { $user } を招待できません: { $error }
problem-cannot-turn-away = { $user } を断れません: { $error }
problem-invited-but = { $user } を招待しましたが、{ $error }
problem-not-promoted = この会場からはモデレーターにできませんでした: { $error }
problem-not-knocking = { $user } はこのルームをノックしていません

## Voice messages

problem-no-voice-message = そのボイスメッセージはありません
problem-voice-message-unfetched = ボイスメッセージを取得できません: { $why }
problem-unlinked = 会場はいま Matrix につながっていません
problem-no-file = アプリサービスからファイルが届きませんでした
problem-no-knocking = このルームはノックを受け付けず、{ $host } はその設定を変えられません（{ $error }）。モデレーターに「参加を求める」へ変更してもらってください
problem-knocked-with-link = ノックしました。リンクを作った人の会場が動いていれば、すぐに入れます。リンクの期限が切れたか取り消された場合は、相手にコンソールで許可してもらうか、次を実行してもらってください: stackchan-bridge invite '{ $user }'
problem-knocked = ノックしました。ルームの持ち主にコンソールで許可してもらうか、次を実行してもらってください: stackchan-bridge invite '{ $user }'
problem-may-not-invite = { $host } にはこのルームに招待する権限がないため、リンクを作っても誰も入れません
problem-deleted-along = 削除したせりふと同じメッセージに入っていたせりふ（{ $count } 件）も削除されました

## Starting

start-follow-needs-matrix = ルームのフォローには Matrix が必要です。このフォルダーで `init` を実行するか、`gateway` に --link を指定してください
start-same-band = 2 つのチャーターが同じバンド { $id } を使っています
start-band-taken = このフォルダーでは、{ $id } はルーム { $asked_as } の記録に使われています。別のバンドを選んでください
start-no-mdns = この環境では mDNS を使えません: { $why }
start-gateway-cannot-listen = { $address } で待ち受けできません: { $error }。別のゲートウェイが動いていませんか？ --listen で別のアドレスを指定してください
start-appservice-cannot-listen = { $address } で待ち受けできません: { $error }。別のアプリサービスが動いていませんか？ config.toml の { $key } を変更してください
start-newer-tokens = より新しいバージョンで保存されたファイルです

## Robots and minds, while they run

running-a2a-error = { $method } にエラー { $code } が返されました
running-not-a2a = { $method } への応答が A2A 1.0 ではありません
running-gateway-stopped = ゲートウェイが停止しました
running-no-answer = 応答がありませんでした
running-task-ended = タスクが { $state } で終了しました
running-hung-up = 相手から切断されました
running-silent = 30 秒間、何も届いていません
running-mqtt-forbidden = このユーザーには { $prefix }/+/up の読み取りが許可されていません
running-not-resampled = 音声をリサンプリングできません: { $why }
running-not-encoded = 音声をエンコードできません: { $why }
running-bad-address = このアドレスは使えません: { $why }
running-another-try = もう一度、発話を試します
lane-off = config.toml でレーンがオフになっています
lane-unsent = レーンに送信できません: { $why }
lane-unsent-there = { $venue } がレーンに送信できません
lane-lacking = { $venue } にレーンがありません。起動中か、古いバージョンか、レーンをオフにしています
lane-unannounced = レーンを準備しています
lane-unheard = { $venue } がレーンに送ったものが届きません
lane-unheard-there = レーンが { $venue } に届いていません
lane-slow = ホームサーバーがなかなか受け付けません
problem-line-not-in-room = その発言がルームに届いていません
problem-no-widget = { $host } はルームのウィジェットを変更できません（{ $error }）。そのルームのモデレーターにしてください
start-no-private-key = 鍵のファイルに PEM 形式の秘密鍵がないか、パスフレーズが付いています
reach-needs-code = 画面に表示されている接続コードが必要です
reach-wrong-code = 接続コードが、画面に表示されているものと違います
running-taken-over = ほかのホストが接続したため、5分間は接続し直しません
