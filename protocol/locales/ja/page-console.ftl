### The operator's console. The page fills in the variables itself, so no message here may use a selector.

## In several places

console-grants-of-name = { $name }の権限
console-cancel = キャンセル
console-private = 非公開
console-console = コンソール
console-renew = 更新する
console-no-conversation-yet = 会話はまだありません。
console-settings-of-name = { $name }の設定
console-turn-away = 断る

## Robots in trouble

console-kind-factory = 出荷時ファームウェア
console-kind-ai-stackchan2 = AI_StackChan2
console-kind-ai-stackchan-ex = AI_StackChan_Ex
console-kind-websocket = ゲートウェイから接続
console-kind-ghost-alone = 体のないゴースト
console-kind-visitor = 来場者のスマホ
console-kind-moddable = Moddable
console-kind-custom-firmware = 自作ファームウェア
console-kind-phone-companion = スマホ
console-kind-browser-simulator = ブラウザー
console-kind-cloud-proxy = リモートのエージェント
console-kind-unknown = ロボット
console-way-back-dialled = 電源と Wi-Fi を確認してください。自動でつなぎ直します。IP アドレスが変わったら「設定」で直してください。
console-way-back-browser = スマホの画面をつけて、ページを前面に出してください。自動でつながり直します。
console-way-back-program = プログラムやサービスが動いていて、ゲートウェイと通信できるか確認してください。
console-way-back-factory = 顔をタップしてください。このファームウェアは自動では再接続しません。戻らなければ再起動して AI Agent を開きます。
console-way-back-moddable = 電池と Wi-Fi を確認してください。MOD は自動で再接続します。1分たっても戻らなければ再起動します。
console-way-back-unknown = 電源と、ゲートウェイと同じ Wi-Fi にいるかを確認して、再起動してください。承認し直す必要はありません。
console-has-a-problem = 問題があります
console-dropped-out = 接続が切れました
console-dropped-out-ago = { $duration }前に接続が切れました
console-has-no-voice = 声がありません
console-no-voice-advice = ゲートウェイに Open JTalk か espeak-ng を入れるか、config.toml に声を設定して、再起動してください。
console-dropped-out-elsewhere-advice = { $venue } のロボットです。そちらのオペレーターに連絡してください。会話はこのまま続きます。
console-line-unfinished = 直前の発言が終わりませんでした
console-line-unfinished-advice = 「テスト」を押してください。音が出なければ、ロボットを再起動します。
console-missed-turns = { $misses }回続けて答えられていません
console-missed-turns-elsewhere-advice = { $venue } のオペレーターに連絡してください。
console-missed-turns-advice = ゴーストが遅いか止まっています。「設定」で別のゴーストにするか、ほかを待たせないようミュートしてください。

## Participants

console-agent-available = 待機中
console-agent-speaking = 話しています
console-agent-listening = 聞いています
console-agent-muted = ミュート中
console-agent-offline = 切断
console-invite = 招待
console-participants = 参加者
console-cast-empty = まだ誰もいません。ロボットを招待しましょう。
console-empty-seats = 空いている席: { $empty }
console-silenced = 停止中
console-may-not-speak = 発言の権限なし
console-floor-given = { $name }を指名しました。
console-name-may-speak-again = { $name }のミュートを解除しました。
console-name-is-muted = { $name }をミュートしました。
console-unmute-name = { $name }のミュートを解除
console-mute-name = { $name }をミュート
console-give-name-the-floor = { $name }を指名する
console-floor = 指名
console-unmute = 解除
console-mute = ミュート
console-grants = 権限

## What agents of other venues ask for

console-said-yes-to-name = { $name }に許可しました。
console-said-no-to-name = { $name }の申し出を断りました。
console-claim-unmet = { $name }は席「{ $seat }」を求めましたが、着いていません。
console-say-no = 断る
console-say-no-to-name = { $name }の申し出を断る
console-say-yes = 許可する
console-say-yes-to-name = { $name }に許可する
console-claim-seat = { $name }が、権限のある席「{ $seat }」を求めています。
console-claim-time-or-tool = { $name }が、1回の発言に数分の時間、または同じ名前のツール担当を求めています。断ると席にも着けません。

## Conversations

console-conversation = 表示する会話
console-new = 新規
console-new-conversation-label = 新規の会話
console-new-conversation-title = 新しい会話
console-from-a-charter = チャーターから作る
console-open-a-file = ファイルを開く…
console-charter-yaml = チャーター（YAML）
console-charter-placeholder =
    band: lobby
    purpose: 来場者と雑談
console-charter-hint = 例を選ぶか、ファイルを開くか、貼り付けてください。
console-create = 作成する
console-or-follow-a-room = またはルームに参加する
console-follow-lan-only = この会場は LAN のみで動いています。「会場」タブのセットアップの「Matrix」でサインインできます。
console-file-unreadable = ファイルを読めないか、1 MiB を超えています。
console-created = 作成しました。ロボットを招待しましょう。
console-follow-done = 入室が許可されしだい参加します。
console-room-address = ルームのアドレスか matrix.to のリンク
console-follow = 参加する
console-unfollow-title = { $conversation } から退出しますか？
console-unfollow-consequence = この会場とロボットがルームを出ます。記録は残ります。
console-unfollow-verb = 退出する
console-leave-this-room = このルームから退出
console-close-title = { $id } を削除しますか？
console-close-consequence = 会話は止まり、一覧から消えます。記録はゲートウェイに残りますが、ここから書き出すなら先に済ませてください。
console-close-verb = 削除する
console-remove-conversation = この会話を削除

## Deletion

console-delete-line-label = { $time } の{ $name }の発言を削除
console-delete-notice-label = { $time } のお知らせを削除
console-delete-title = 記録から削除しますか？
console-what-goes = 削除する範囲
console-delete-shared-name = アカウントのない人は名前だけで区別します。「{ $name }」の名前で話した全員の発言が消えます。
console-delete-consequence = 発言の内容が消え、話し手と時刻だけが残ります。元には戻せません。
console-only-this-line = この発言だけ
console-delete-this-line = この発言を削除
console-delete-all-verb = まとめて削除
console-delete-all-here = { $conversation } での{ $name }の発言すべて
console-delete-all-everywhere = すべての会話での{ $name }の発言すべて
console-deleted-room-keeps = { $here }appservice が古いため、ルームには残ります。モデレーターが Element で削除できます。
console-deleted-room-asked = { $here }ルームにも削除を依頼しました。断られた場合は「会場」に表示されます。
console-deleted-none = 削除する発言は残っていませんでした。
console-deleted-one = この会場で発言を{ $lines }件削除しました。
console-deleted-many = この会場で発言を{ $lines }件削除しました。

## Entries of the record

console-moved-open = 依頼
console-moved-approve = 承認
console-moved-reject = 却下
console-moved-start = 着手
console-moved-complete = 完了
console-moved-revert = 差し戻し
console-moved-fail = 失敗
console-moved-resubmit = 再提出
console-moved-withdraw = 取り下げ
console-moved-handoff = 引き継ぎ
console-moved-receive = 受領
console-name-joined = { $name }が参加しました
console-name-dropped-out = { $name }の接続が切れました
console-name-is-back = { $name }が戻りました
console-name-left = { $name }が退出しました
console-name-passed = { $name }はパスしました
console-could-not-answer = { $name }は答えられませんでした
console-floor-goes-to = { $name }の番
console-no-turn = 発言なし
console-too-late = 遅れて届き、読み上げなし
console-deleted = （削除されました）
console-voice-message = （ボイスメッセージ）

## Around the panels

console-tab-talk = 会話
console-tab-record = タイムライン
console-tab-robots = ロボット
console-tab-venue = 会場
console-sections = セクション
console-connecting = 接続しています…
console-stack-chan = スタックチャン
console-no-answer = 応答なし
console-live = 接続中
console-other-language = English
console-stale = ゲートウェイが応答しません。再接続中…
console-stale-since = 表示は { $since } 時点のものです。

## Grants

console-grant-can-speak = 発言できる
console-grant-can-receive-directed-speech = 話しかけを受け取れる
console-grant-can-perform-own-shell-reactions = うなずきや表情で反応できる
console-grant-can-use-own-business-tools = 自分の仕事のツールを使える
console-grant-can-access-host-tools = ホストのツールを使える
console-visibility-none = 自分あての発言だけ
console-visibility-since-join = 参加してからの発言
console-visibility-full = 参加する前の発言も
console-name-has-left = { $name }は退出しました。
console-visibility = 伝える会話の範囲
console-grants-across-venues = 会場をまたぐ権限は、狭めることはできますが、相手の会場が許す範囲より広げることはできません。

## Invitations

console-invite-title = { $id } に招待
console-robots-at-this-venue = この会場のロボット
console-invite-on-matrix = Matrix のユーザーや会場
console-invite-lan-only = この会場は LAN のみで動いているため、ルームがありません。
console-invite-no-robots = ほかに接続中のロボットはいません。
console-choose-a-robot-first = ロボットを選んでください。
console-seat-of-name = { $name }の席
console-any-seat = おまかせ
console-invite-only = ほかの会話からは退出させる
console-invite-robots = ロボットを招待する
console-matrix-id = Matrix ID
console-invite-moderator = モデレーターにする（会話を操作できます）
console-invite-user = ユーザーを招待する

## The join code

console-join-code = 参加コード
console-join-code-hint = このコードを持つ新しいロボットは、承認なしで参加できます。
console-renew-the-code = コードを更新
console-show-the-code = コードを表示
console-join-code-warning = 来場者には見せないでください。
console-join-friend = 参加する
console-code = コード
console-the-join-code-is-new = 参加コードを更新しました。
console-renew-the-join-code = 参加コードを更新しますか？
console-renew-code-consequence = 古いコードの入った印刷済みの QR コードやリンクでは、新しいロボットは参加できなくなります。登録済みのロボットと、来場者の QR コードはそのまま使えます。

## Connections

console-link-down = Matrix との接続が切れています
console-homeserver-problem = ホームサーバーに問題があります
console-name-is-out-of-reach = { $name } と通信できません
console-room-problem = { $room } に問題があります
console-connections = 接続
console-lan-only = LAN のみ
console-no-homeserver = ホームサーバーがないため、ほかの会場とはつながりません。セットアップの「Matrix」でサインインできます。
console-other-venues = ほかの会場
console-none-has-joined-yet = まだ参加している会場はありません。
console-host-user-hint = ほかの会場のルームに入るには、次の ID を招待してもらいます:{" "}
console-problem = 問題あり
console-fine = 正常
console-link-to-matrix = Matrix との接続
console-up = 接続中
console-down = 切断
console-link-down-advice = この会場の会話は続き、ゲートウェイは再接続を試みます。直し方は「stackchan-bridge doctor」で分かります。
console-queued = 送信待ちのメッセージ: { $queued }件
console-not-sent = 送信箱が満杯で送れなかった数: { $count }件
console-homeserver = ホームサーバー
console-unknown = 不明
console-hosted-here = ここがホスト
console-following = 参加中
console-standing-in = 代行中
console-no-room-yet = ルームは未作成
console-encrypted = 暗号化
console-standing-in-hint = ホスト会場と通信できないため、この会場が自分のロボットの順番を決めています。
console-leave = 退出
console-leave-label = { $name } から退出
console-room-awaited = まだ入室できていません。再試行中です。
console-room-dormant = 入室中ですが、会話は動いていません
console-in-reach = 通信中
console-out-of-reach = 通信不可
console-hosts-it = ホスト
console-last-heard = 最後の通信は{ $duration }前

## Signing in

console-login-heading = ここから会場を動かします
console-operators-token = オペレーターのトークン
console-token-hint = ゲートウェイが表示したコンソールのリンクを開くか、gateway.json のトークンを貼り付けてください。
console-token-wrong = このトークンは使えません。ステージのキーではコンソールは開けません。
console-open-the-console = コンソールを開く

## The page's title

console-stack-chan-console = スタックチャン コンソール

## Notices

console-refusal-bad-request = 入力に誤りがあります。
console-refusal-unauthorized = トークンが受け付けられませんでした。
console-refusal-forbidden = このアドレスからは操作できません。
console-refusal-not-found = 対象が見つかりませんでした。
console-refusal-refused = この操作は断られました。
console-refusal-rate-limited = 操作が多すぎます。少し待ってからお試しください。
console-refusal-unavailable = いまは実行できません。
console-refusal-unreachable = 応答がありません。実行されていないかもしれません。
console-dismiss = 閉じる

## The host's reasons

console-reason-explicit-address = 話しかけられたため
console-reason-open-question = みんなへの問いかけに答えるため
console-reason-role-match = 求められた役割の担当のため
console-reason-capability-match = 質問にいちばん詳しいため
console-reason-topic-plan = 次の話題を始めるため
console-reason-safety-fallback = 直前の発言を安全ルールで止めたため
console-reason-manual-override = オペレーターか司会が指名したため
console-reason-longest-silent = いちばん長く話していないため
console-reason-timeout = 前の話し手が時間切れになったため
console-reason-raised-hand = 手を挙げたため
console-silence-talking = いまは誰の番でもありません
console-silence-waiting = 話せる参加者を待っています
console-silence-resting = 人が話しかけるまで、ひと休みします
console-silence-paused = 再開するまで、順番は回りません
console-silence-ended = 会話は終わりました
console-decided-by-stand-in = ホスト会場の代わりに判断
console-host-asks-for-bids = 答えられるロボットを募っています
console-a-person = 人
console-a-friends-link = 友だちからのリンク
console-a-friends-link-hint = あなたのロボットは、友だちの会話に移ります。
console-host-waits = { $who }の返事を{ $duration }待ちます

## The timeline

console-export = 書き出す
console-lines-and-decisions = 発言と判断
console-record-empty = まだ記録はありません。
console-export-for-the-rest = これより前は、書き出してご覧ください。
console-show-earlier = さらに前を表示
console-lines-unit = 回
console-who-spoke-when = 誰がいつ話したか

## Requests

console-request-pending = 返事待ち
console-request-approved = 承認済み
console-request-rejected = 却下
console-request-running = 実行中
console-request-reverted = 差し戻し
console-move-approve = 承認
console-move-reject = 却下
console-move-start = 着手
console-move-complete = 完了
console-move-fail = 失敗を報告
console-move-revert = 差し戻す
console-move-resubmit = 再提出
console-move-withdraw = 取り下げ
console-open-requests = 進行中の依頼
console-more-requests = ほか{ $more }件。
console-requests-elsewhere = 操作できるのはホスト会場だけです。
console-history = 経過
console-needs-a-persons-yes = 人の承認が必要
console-waits-for-absent = { $name }（不在）待ち
console-waits-for = { $name }待ち
console-overdue = 期限を{ $duration }超過
console-due = 期限まで{ $duration }
console-reason = 理由
console-note-optional = ひとこと（任意）
console-history-title = { $id } の経過
console-void = 無効

## A robot's settings

console-ghost-own = 本体のゴースト
console-ghost-default = 会場の標準
console-ghost-scripted = 台本
console-name = 名前
console-ghost = ゴースト（言葉を考える役）
console-its-own-or-none = 本体のもの（なければ無し）
console-persona = 性格
console-persona-placeholder = 電車が大好きな、元気なロボット
console-persona-hint = ゲートウェイのゴーストだけに伝わります。
console-voice = 声
console-automatic = 自動
console-speaker = 話者
console-any = 自動
console-voice-hint = 自分で音声合成するロボットは、本体の声のまま話します。
console-position = 並び順（客席から見て左から）
console-mirrored = 首の向きを左右反転する
console-transcribe = マイクの音を文字にする
console-address = アドレス
console-revoke = 承認を取り消す
console-save = 保存する
console-saved = 保存しました。
console-revoke-consequence = すべての会話から外れ、ゲートウェイはこのロボットの鍵と設定を消します。
console-turn-away-title = { $name }を断りますか？
console-turn-away-consequence = 接続を切ります。もう一度申し込むことはできます。
console-revoke-name = { $name }の承認を取り消しますか？
console-revoke-needs-approval = { $effect }参加コードがあっても、戻るには承認が必要です（鍵をなくして接続できずにいた場合を除く）。
console-revoke-verb = 取り消す
console-revoke-link-title = リンク { $id } を取り消しますか？
console-revoke-link-consequence = このリンクではもう入れなくなります。すでにルームにいる相手はそのまま残ります。
console-revoke-link = 取り消す
console-revoke-link-label = リンク { $id } を取り消す

## Robots

console-connected-count = { $total }台中 { $connected }台が接続
console-waiting-for-approval = 承認待ち
console-needs-a-hand = 対応が必要
console-robots-here = この会場のロボット
console-robots-empty = まだいません。ロボットが接続するか、スマホでステージの QR コードを読むと、ここに表示されます。
console-name-is-in = { $name }を承認しました。
console-turn-away-label = { $name }を断る
console-approve = 承認
console-approve-name = { $name }を承認
console-no-ghost-yet = ゴーストなし
console-offline = オフライン
console-test-name = { $name }をテスト
console-test = テスト
console-remove-label = { $name }を退出させる
console-remove = 退出
console-settings = 設定
console-name-has-spoken = { $name }が話しました。
console-test-waiting = 会話の切れ目で{ $name }が話します。

## Sheets

console-close = 閉じる

## The stage and the links

console-screens = { $screens }画面で表示中
console-not-open = 未表示
console-stage = ステージ
console-on-stage = ステージに出す会話
console-stage-has-no-sound = ステージの音がオフのため、人やほかの会場の発言は読み上げられません。ステージ側でオンにしてください。
console-the-stages-link = ステージのリンク
console-open-the-stage = ステージを開く
console-qr-code = QR コード
console-stage-link-hint = このリンクでできるのは、表示と読み上げだけです。
console-qr-code-of-the-stage = ステージの QR コード
console-visitors = 来場者
console-phones = スマホ { $phones }台
console-visitors-switch = 来場者の参加と質問を受け付ける
console-links-are-local = このリンクはゲートウェイのパソコンでしか開けません。スマホから使うには LAN で待ち受けます（--listen）。
console-renew-links = リンクを更新
console-visitors-link-hint = 読み取ると、スマホがスタックチャンになります。
console-qr-code-for-visitors = 来場者用の QR コード
console-the-links-are-new = リンクを更新しました。
console-renew-the-links = リンクを更新しますか？
console-renew-links-consequence = いまのステージのリンクと来場者の QR コードは使えなくなります。ステージは新しいリンクで開き直してください。
console-own-link-warning = 読み取った人は誰でも会場を操作できます。来場者には見せないでください。
console-sign-out-title = ログアウトしますか？
console-sign-out-consequence = このブラウザーからトークンを消します。会場は動き続けます。
console-sign-out = ログアウト
console-this-console = このコンソール
console-open-on-a-phone = スマホで開く
console-link = リンク
console-link-named = リンク { $id }
console-link-until = { $until } まで

## The stop button

console-stopping = 停止しています…
console-stop-everything = すべて止める
console-stop-failed = 停止が届いていません！
console-stop-failed-advice = まだ話しているかもしれません。再送しています。急ぐときは、ロボットの電源とステージの音を切ってください。
console-give-up = あきらめる
console-venue-silenced = 会場は停止中です
console-venue-silenced-hint = 再開するまで、音は出ません。
console-others-not-silenced = ほかの会場は止まりません。
console-finishes-its-line = AI_StackChan は、言い終えてから止まります。
console-resume = 再開する

## The chosen conversation

console-phase-talking = 会話中
console-phase-waiting = 待機中
console-phase-resting = 休憩中
console-phase-paused = 一時停止中
console-phase-ended = 終了
console-and-more = { $first }（ほか{ $more }件）
console-pending-names = 承認待ち: { $pending }
console-request-elsewhere = { $elsewhere } に返事待ちの依頼があります
console-silenced-here = この会場は停止中
console-now = いま
console-topic = 話題
console-none-set = 未設定
console-change-the-topic = 話題を変える
console-you-are-host = あなたが司会です。指名するまで誰も話しません。
console-hosted-elsewhere = ほかの会場がホストです。一時停止とミュートは、この会場だけに効きます。
console-nobody-is-speaking = 誰も話していません
console-name-is-speaking = { $name }が話しています
console-next-speaker = 次は{ $name }: { $reason }
console-end-title = { $id } を終了しますか？
console-end-consequence = すべての会場で会話が終わります。記録は残ります。
console-end-it = 終了する
console-reopen = もう一度
console-start = 開始
console-pause = 一時停止
console-skip = スキップ
console-end = 終了
console-new-topic = 新しい話題
console-change = 変更する
console-said = 会話に送りました。
console-to-name = { $name }へ
console-your-line = 話す内容
console-say-a-line = ひとこと話す
console-to-whom = 話しかける相手
console-to-everyone = みんなへ
console-say = 話す

## The transcript

console-transcript-title = { $id } の記録を書き出す
console-format = 形式
console-text-for-reading = テキスト（読む用）
console-format-json = JSON（すべての項目）
console-include-private = 非公開のメッセージも含める
console-transcript-hint = 記録の全体を書き出します。削除された発言は、話し手と時刻だけが残ります。
console-download = ダウンロード
console-transcript-heading = 会場: { $venue }、時刻: { $zone }
console-private-left-out = 非公開のメッセージ { $count }件は含みません
console-private-waiting = ほかの会場に届くのを待っている非公開メッセージ: { $count } 件

## Durations and lists

console-days = { $days }日
console-hours = { $hours }時間
console-minutes = { $minutes }分
console-seconds = { $seconds }秒
console-list-separator = 、
console-notes-of-robot = テキストか Markdown で、1 MB までです。質問に合う部分を、このロボットのモデルにだけ渡します。
console-notes-of-talk = テキストか Markdown で、1 MB までです。質問に合う部分を、この会場のロボットのモデルに渡します。ほかの会場には送りません。
console-notes-title = { $name } のメモ
console-notes = メモ
console-erase-title = { $name } の記憶を消しますか？
console-erase-consequence = これまでの会話と、会った相手を忘れます。記録とメモは残ります。
console-erase-memory = 記憶を消す
console-memory-erased = { $name } の記憶を消しました。
console-memory-title = { $name } の記憶
console-memory-empty = まだ要約はなく、誰にも会っていません。
console-has-met = 会った相手: { $names }
console-last-prompt = モデルに最後に送った内容
console-ghosts-today = 今日のゴースト
console-tokens-of-cap = トークン: { $used } / { $cap }
console-tokens = トークン: { $used }
console-requests-made = リクエスト: { $requests }
console-turns-lost = 失ったターン: { $lostTurns }
console-spent = 上限に到達
console-spent-link = 相手のリンクは、期限切れ、取り消し済み、または使用済みです。
console-memory = 記憶
console-talk-notes = ロボット用のメモ
console-reason-repetition = 同じ話が続いたので、話題を変えました
console-reason-compliments = ほめ合うだけになったので、話題を変えました
console-notes-given = 渡したメモ: { $count } 件
console-friends = 友だち
console-friend-link-hint = 友だちのコンソールに貼り付けてもらってください。{ $until } まで、持っている人は誰でも入れます。表示されるのは今だけです。
console-friend-link-title = { $id } へのリンク
console-make-a-link-to = { $id } へのリンクを作る
console-make-a-link = 友だち用のリンクを作る
console-knocks = { $user } が { $id } への参加を求めています。
console-by-lane = 発言順はレーン経由です。
console-by-lane-in = 発言順はレーン経由です（約 { $delay } ms）。
console-by-room-paced = 発言順はルーム経由で、レート制限の速さになります。理由:
console-by-room = 発言順はルーム経由です。理由:
console-silent-on-lane = { $name } からレーンの応答がありません。止まっているのかもしれません。
console-unspoken = 記録には残りましたが、読み上げられません。
console-unspoken-withheld = 禁止語を含むか、読める言葉がありません。言い換えてください。
console-unspoken-silenced = 会場の音を止めている間に送られました。音を戻してから、もう一度送ってください。
console-unspoken-paused = 一時停止中に送られました。「開始」を押してから、もう一度送ってください。
console-name-is-thinking = { $name }が考えています
console-agent-thinking = 考え中
console-stays-where-it-was = { $name }は参加していません。元の場所にいます。
console-have-joined = { $joined }が { $id } に参加しました。
console-invited = 招待しました。
console-in-as = 同じ名前のロボットがいるため、{ $name }を「{ $given }」として承認しました。
console-speaker-needs-voice = 話者は、声ごとに決まっています。
console-speaker-needs-voice-advice = この話者のいる「声」を選ぶか、「話者」を空にしてください。
console-link-is-dead = このリンクは、いまは使えません。
console-turn-stopped = { $name }の番は、停止の操作で打ち切られました
console-turn-muted = { $name }の番は、ミュートされたため終わりました
console-turn-restarted = { $name }の番は、ゲートウェイの再起動で失われました
console-turn-timeout = { $name }は時間内に答えませんでした
console-turn-safety = { $name }の発言は、安全ルールで止められました
console-turn-disconnected = { $name }は、自分の番の途中で接続が切れました
console-turn-left = { $name }は、自分の番の途中で会話から外れました
console-turn-corrected = { $name }の番は、質問が編集されたため終わりました
console-turn-expired = { $name }の発言は、話す前に期限が切れました
console-setup-working = 少しお待ちください…
console-setup-not-encrypted = このページは暗号化されていないので、入力した内容を同じネットワークの人に読まれるおそれがあります。ゲートウェイのパソコンでコンソールを開くか、「その他」で HTTPS をオンにしてください。
console-setup-key = キー（必要な場合）
console-setup-key-hint = ゲートウェイのパソコンに保存され、二度と表示されません。
console-setup-model = モデル
console-setup-list-models = モデルの一覧
console-setup-try = 試す
console-setup-use = 使う
console-setup-venue-about = 会場とは、このパソコンとそのロボットたちのことです。どの手順も飛ばせて、あとで変えられます。
console-setup-language = 言語 / Language
console-setup-venue-name = 会場の名前
console-setup-venue-name-hint = tokyo のような一語にします。友だちに表示され、Matrix にサインインすると変えられなくなります。
console-setup-venue-name-fixed = Matrix での会場のアドレスに使われているので、変えられません。
console-setup-mind-about = AI モデルがロボットのせりふを考えます。モデルがないと、台本どおりの雑談をします。
console-setup-in-use = 使用中
console-setup-on-this-computer = このパソコンにあるもの
console-setup-no-minds = Ollama、llama.cpp、LM Studio はどれも動いていません。どれかをサーバーとして起動して、もう一度探してください。
console-setup-look-again = もう一度探す
console-setup-other-mind = ほかのサーバーやクラウドのサービス
console-setup-trial-question = こんにちは！あなたはだれ？
console-setup-has-key = キーを保存済み
console-setup-default = 標準
console-setup-make-default = 標準にする
console-setup-no-models = 動いていますが、モデルがまだありません。モデルをダウンロードして、もう一度探してください。
console-setup-models-listed = モデルは { $count } 個です。「モデル」の欄に候補が出ます。
console-setup-it-said = { $time } 秒で答えました: { $said }
console-setup-voice-about = ステージと、出荷時ファームウェアのロボットの声です。せりふの言語を話せる、いちばん上の声が使われます。
console-setup-no-voice = まだありません。ステージはブラウザーの音声を使い、出荷時ファームウェアのロボットは字幕だけを表示します。
console-setup-no-engines = VOICEVOX と AivisSpeech はどちらも動いていません。自然な日本語の声にするには、どちらかを起動して、もう一度探してください。
console-setup-other-voicevox = ほかのパソコンの VOICEVOX や AivisSpeech
console-setup-other-voice = OpenAI 互換の音声合成サービス
console-setup-installed = このパソコンにインストール済み
console-setup-speakers = キャラクターは { $speakers } 人です。利用規約によりクレジットの表記が必要です。
console-setup-playing = 使えます。あいさつをこの端末で再生します。
console-setup-not-played = 音声はできましたが、ブラウザーが再生しませんでした。もう一度ボタンを押してください。
console-setup-practice = 画面のロボット
console-setup-add-practice = ステージに追加
console-setup-practice-hint = 実機は要りません。2 体いると、おしゃべりを始めます。
console-setup-nearby = 近くのロボット
console-setup-mdns-off = mDNS がオフなので、探せません。
console-setup-none-nearby = このネットワークで名乗っている新しいロボットはいません。多くのファームウェアは名乗らないので、下を見てください。
console-bluetooth-heading = Bluetooth で招待
console-bluetooth-about = Moddable の MOD を入れた、タッチ画面のあるロボット向けです。先に同じ Wi-Fi につないでおいてください。
console-bluetooth-invite = ロボットを招待する
console-bluetooth-withdraw = 招待を取り消す
console-bluetooth-loopback = ゲートウェイにはそのパソコンからしかつながらないので、ロボットに渡せるアドレスがありません。パソコンをネットワークにつなぎ、LAN で待ち受けてください（--listen）。
console-bluetooth-insecure = ブラウザーは安全なページでしか Bluetooth を使えません。ゲートウェイのパソコンでは { $url } を Chrome か Edge で開いてください。Android では「その他」で HTTPS をオンにして、コンソールを https:// で開いてください。
console-bluetooth-no-browser = このブラウザーは Web Bluetooth に対応していません。Android、Windows、Mac の Chrome か Edge を使ってください（iPhone では使えません）。下の「Moddable」にあるアドレスと参加コードをロボットに設定する方法もあります。
console-bluetooth-unavailable = ブラウザーから Bluetooth を使えません。この端末の Bluetooth がオンで、ブラウザーに使用が許可されているか確かめてください。
console-bluetooth-none = ロボットは選ばれませんでした。一覧に出ないときは、ロボットを近づけて、Bluetooth がオンか確かめてください。
console-bluetooth-nameless = スタックチャン
console-bluetooth-sending = { $name } に招待を送っています…
console-bluetooth-waiting = タッチを待っています。{ $name } に { $host } と表示されたら、画面をタッチしてください。
console-bluetooth-taken = { $name } が招待を受け取りました。ゲートウェイにつながるのを待っています…
console-bluetooth-connected = { $name } がつながりました。
console-bluetooth-pending = { $name } が承認を待っています。この画面のいちばん上で承認してください。
console-bluetooth-absent = { $name } は招待を受け取りましたが、つながっていません。ゲートウェイと同じ Wi-Fi にいるか、画面に何と出ているかを確かめてください。
console-bluetooth-untouched = 時間内に { $name } の画面がタッチされませんでした。もう一度招待してください。
console-bluetooth-refused = { $name } は招待を読み取れず、受け付けませんでした。MOD を更新してください。
console-bluetooth-busy = { $name } は別の招待に応答中です。30 秒ほど待ってから、もう一度試してください。
console-bluetooth-foreign = { $name } の応答を読み取れません。このゲートウェイに付属の MOD を使ってください。
console-bluetooth-lost = { $name } と Bluetooth で通信できなくなりました。ロボットの一覧に現れなければ、近づけてもう一度試してください。
console-bluetooth-withdrawn = 招待を取り消しました。すでに { $name } をタッチしていた場合は、そのままつながります。
console-setup-ways-in = ファームウェアごとのつなぎ方
console-setup-connected = 接続中
console-setup-add = 追加
console-setup-ota-url = OTA の URL
console-setup-then-approve = ロボットがこの画面のいちばん上に現れるので、承認してください。
console-setup-factory = M5 の出荷時ファームウェア、xiaozhi
console-setup-factory-how = このアドレスをロボットに設定します。設定用のホットスポットに入力欄があればそこで、なければ docs/robots/factory.md の手順で USB から書き込みます。そのあと AI Agent アプリを開いて、顔をタップします。
console-setup-mcp-how = ロボットの Wi-Fi 設定ページに両方のアドレスを入力して、再起動します。
console-setup-gateway-url = ゲートウェイの URL
console-setup-robot-address = ロボットの IP アドレス
console-setup-robot-address-hint = 起動時に画面に表示されます。
console-setup-dial-code = 接続コード
console-setup-dial-code-hint = ロボットの画面に表示されている場合だけ入力します。
console-setup-call-it = 呼び名
console-setup-moddable = Moddable、自作のファームウェア
console-setup-moddable-how = docs/robots/moddable.md の手順で、このアドレスと参加コードを設定した MOD を入れます。
console-setup-join-code = 参加コード
console-setup-matrix-about = 無料の Matrix アカウントがあれば、友だちのロボットや、チャットアプリの人と話せます。自分の机だけで使うなら要りません。
console-setup-has-appservice = この会場はアプリケーションサービスで Matrix につながるので、アカウントは要りません。
console-setup-join-a-friend = 友だちの会場に参加する
console-setup-signed-in = サインインしました。
console-setup-matrix-id = あなたの Matrix ID
console-setup-password = パスワード
console-setup-password-hint = パスワードは保存しません。パスワードのないアカウントでは stackchan-bridge login --sso を実行してください。
console-setup-homeserver-not-found = ホームサーバーが見つからないとき
console-setup-sign-in = サインイン
console-setup-signed-out = サインアウトしました。会場は LAN だけで動きます。
console-setup-leave-matrix = このアカウントを使うのをやめる
console-setup-sign-out-consequence = 友だちとの会話はこの会場では止まり、暗号化されたルームの鍵は削除されます。記録は残ります。
console-setup-sign-out = Matrix からサインアウト
console-setup-host-a-friend = 友だちを招く
console-setup-send-link = 友だちに送って、友だちのコンソールのこの画面に貼り付けてもらいます。
console-setup-shared-with = { $venues } とつながっています
console-setup-level-block = 聞き入れない
console-setup-level-relay = 会場のルームで話せる
console-setup-level-user = ロボットの招待もできる
console-setup-level-admin = どの会話の進行もできる
console-setup-listening = 聞き取り
console-setup-listening-about = 音声を文字にするサービスがあると、来場者が声で質問でき、ボイスメッセージやロボットのマイクも聞き取れます。
console-setup-choose-listening = 文字起こしのサービスを選ぶ
console-setup-https = HTTPS（スマートフォンのマイクとモーションセンサーに必要）
console-setup-permissions = Matrix の人ができること
console-setup-file = ここの設定はすべて { $file } に保存され、手で編集することもできます。
console-setup-it-answered = { $time } 秒で応答しました。
console-setup-who = だれ
console-setup-who-hint = Matrix ID、サーバー名、またはそれ以外の全員を表す * です。何も設定しなければ、だれでも会場のルームで話せます。
console-setup-level = できること
console-setup-permit = 権限を設定
console-setup-days = { $days } 日
console-setup-confirm-retention = 先にチェックを入れてください。削除したものは元に戻せません。
console-setup-keep-for = 発言を残す期間
console-setup-for-ever = ずっと
console-setup-delete-older = それより古いものを、今すぐ、そして今後も削除する
console-setup-set-retention = 期間を設定
console-setup-mind = 頭脳
console-setup-more = その他
console-setup = セットアップ
console-setup-card-about = 変更はすぐに反映され、ロボットはつながったままです。
console-setup-step-label = セットアップ: { $step }
console-setup-broken = config.toml に間違いがあるので、前の設定のままです
console-setup-awaits-restart = 次の設定は、次回の起動から反映されます: { $keys }
console-setup-steps = 手順
console-setup-finish = 完了
console-setup-next = 次へ
console-audition = こっそり話して試す
console-audition-about = 保存する前でも、上の性格で答えます。ほかの人には聞こえず、記録にも残りません。
console-audition-box = あなたのメッセージ
console-audition-send = 送る
console-charter-band = 短い名前
console-charter-band-hint = 一語にします。ルームの名前にもなります。
console-charter-title = { $conversation } のチャーター
console-charter-has-file = { $file } から読み込まれています。そのファイルを編集すると、すぐに反映されます。
console-charter-one-a-line = 1 行に 1 つ書きます。
console-charter-host-policy = プログラム（声は出さない）
console-charter-host-voice = 話題を紹介する天の声
console-charter-host-operator = あなた（コンソールで指名）
console-charter-purpose = 目的
console-charter-language = 言語
console-charter-host = 話す順番を決めるのは
console-charter-rules = ロボットが守ること
console-charter-topics = 話題
console-charter-seats = 席
console-charter-seats-hint = 1 行に 1 つ名前を書きます。空なら、すべてのロボットが参加します。
console-charter-brief = { $name } への指示
console-charter-robot-turns = ロボットが休むまでの発言数
console-charter-robot-turns-hint = 0 にすると、人に答えるだけになります。
console-charter-rest = 休む秒数
console-charter-rest-hint = 空にすると、だれかが話すまで休みます。
console-charter-blocked = ロボットが言ってはいけない言葉
console-charter-in-a-form = フォームで作る
console-charter-start-from = もとにする例
console-charter-blank = 白紙
console-charter-open-form = フォームを開く
console-charter-edit = チャーターを編集
console-setup-record = 記録
console-signed-robot = ✓ ロボットが署名
console-signed-venue = 会場が署名
console-unsigned = 署名なし
console-signed-wrong = ⚠ 署名が不正
console-published = 公開カードをディレクトリに公開する
console-setup-shake-admits = 自分のロボットといっしょにふられた新しいロボットを受け入れる
console-setup-by-address = AI_StackChan2、AI_StackChan_Ex、接続を待つロボット
