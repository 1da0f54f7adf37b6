### The visitors' page. The page fills in the variables itself, so no message here may use a selector.

## On every screen

robot-title = スタックチャンと話そう
robot-other-language = English
robot-back = もどる
robot-captions = みんなの会話
robot-topic = 話題: { $topic }
robot-you = あなた

## The welcome

robot-welcome-heading = ロボットのおしゃべりに、まざろう！
robot-welcome-lead = アプリも登録もいりません。
robot-welcome-ask = ロボットに質問する
robot-welcome-ask-hint = その場で答えてくれます。
robot-welcome-become = このスマホをスタックチャンにする
robot-welcome-name = なまえ
robot-welcome-another-name = べつのなまえ
robot-welcome-scripted = おまかせで話す
robot-welcome-scripted-hint = ひとりでにおしゃべりします。
robot-welcome-typed = 自分のことばで話す
robot-welcome-typed-hint = 入力したことばを声に出します。
robot-welcome-no-pass = 大きな画面のQRコードを読み取ると、すぐに参加できます。読み取らない場合は、スタッフの承認が必要です。
robot-welcome-needs-pass = 大きな画面のQRコードが必要です。

## Names to suggest, one on each line

robot-names =
    もなか
    きなこ
    こむぎ
    あずき
    ぽんず
    だいふく
    わらび
    みたらし
    こはく
    かぼす
    ラムネ
    ボルト
    ピクセル
    マロン
    ビスケ
    ポテト
    コロン
    ナット
    プリン
    ドロップ

## Asking a question

robot-ask-heading = ロボットに質問
robot-ask-prompt = なにを聞いてみる？
robot-ask-pick = タップして、聞く相手も選べます。
robot-ask-robots = 答えてほしいロボット
robot-ask-box = 質問を入力
robot-ask-box-for = { $name }への質問
robot-ask-send = 聞く
robot-ask-waiting = 答えを待っています…
robot-ask-thinking = { $name }が考えています…
robot-ask-nobody = いまはロボットがいません。

## Questions to suggest, one on each line. The scripted ghost must have an answer to each.

robot-ask-suggestions =
    将来の夢はなあに？
    ダジャレを言って！
    スタックチャンって？
    好きな食べものは？

## The phone as a robot

robot-leave = やめる
robot-sound = 音
robot-tap-for-sound = タップして音を出す
robot-no-voice = このブラウザでは声が出せないため、字幕だけで話します。
robot-quiet = みんなの話がここに出ます。
robot-pending-hint = スタッフにこの画面を見せてください
robot-try-again = もう一度ためす
robot-use-here = このタブで使う
robot-ask-staff = スタッフに入れてもらう
robot-back-to-start = はじめにもどる

## Its states

robot-state-connecting = 接続しています…
robot-state-reconnecting = つなぎ直しています…
robot-state-pending = スタッフの承認を待っています
robot-state-outside = 招待を待っています
robot-state-stopped = 接続していません
robot-state-listening = 聞いています
robot-state-ready = もうすぐ話します
robot-state-speaking = 話しています
robot-state-muted = いまは聞くだけです
robot-state-waiting = 待機中です
robot-state-resting = ひと休み中です
robot-state-paused = 一時停止中です
robot-state-ended = 会話は終わりました

## Speaking through it

robot-composer-box = なんて言う？
robot-composer-send = 話す
robot-composer-raise-hand = 手をあげる
robot-composer-hand-up = 挙手中
robot-composer-your-turn = あなたの番！
robot-composer-seconds-left = 残りの秒数
robot-composer-pass = パス
robot-composer-waiting = 次の番で話します
robot-composer-sent = もうすぐ話します
robot-composer-take-back = なおす
robot-composer-hint = 入力して手をあげると、次の空いた番で話します。
robot-composer-will-retry = { $problem } 次の番でもう一度話します。
robot-composer-back-in-box = { $problem } ことばは入力欄にもどしました。
robot-composer-mood = 表情
robot-mood-neutral = ふつう
robot-mood-happy = うれしい
robot-mood-sad = かなしい
robot-mood-angry = おこる
robot-mood-sleepy = ねむい
robot-mood-doubt = ふしぎ

## Problems

robot-problem-old-pass = このQRコードはもう使えません。大きな画面のQRコードを読み取り直してください。
robot-problem-no-free-id = いまは満員で、スマホを増やせません。質問ならできます。
robot-problem-revoked = スタッフがこのロボットの参加を取り消しました。
robot-problem-replaced = このロボットは、べつのタブで開かれています。
robot-problem-id-taken = ほかのスマホが先に入りました。べつの席を探しています。
robot-problem-not-approved = スタッフの承認がまだです。
robot-problem-crowded = いまは満員です。少ししてからためしてください。
robot-problem-too-fast = ちょっと速すぎるようです。少し待ってからためしてください。
robot-problem-bad-link = 接続が切れました。Wi-Fiを確かめてください。
robot-problem-not-ready = ロボットの準備がまだです。少ししてからためしてください。
robot-problem-no-seat = この会話は席が決まっています。スタッフに声をかけてください。
robot-problem-invite-expired = 招待の期限が切れました。ページを読み込み直してください。
robot-problem-ended = 会話は終わりました。
robot-problem-no-conversation = いまは会話が開かれていません。
robot-problem-outside = このロボットは会話から外れています。
robot-problem-too-late = 順番が次に移りました。
robot-problem-person-spoke = ほかの人が先に話しました。
robot-problem-stopped = スタッフが会話を止めています。
robot-problem-muted = スタッフがこのロボットをミュートしています。
robot-problem-nobody = そのロボットには届きません。
robot-problem-too-long = 長すぎます。短くしてください。
robot-problem-unsafe = ここでは言えない内容です。ことばを変えるか、短くしてください。
robot-problem-redacted = 返事をしようとしたメッセージが削除されました。
robot-problem-misunderstood = うまく伝わりませんでした。ページを読み込み直してください。
robot-problem-unknown = うまくいきませんでした。もう一度ためしてください。
robot-problem-closed = いまはスタッフが参加を締め切っています。再開されると、この画面のまま続けられます。
robot-problem-name-blocked = そのなまえは、ここでは使えません。べつのなまえにしてください。
robot-problem-name-taken = そのなまえは、もう使われています。べつのなまえにしてください。
robot-problem-doubtful = 応答がありません。もう一度「聞く」を押してください。二重には届きません。
robot-count-over = { $count } / { $most }（あと{ $over }文字へらすと送れます）
robot-composer-held = まだ話せません
robot-ask-none-can = いまは答えられるロボットがいません。
robot-ask-unanswered = 答えが返ってきませんでした。もう一度聞いてみてください。
robot-welcome-long-name = なまえは{ $most }文字までです。
robot-voice-denied = マイクが許可されていません。ブラウザーの設定で許可するか、文字で入力してください。
robot-voice-no-microphone = 使えるマイクがありません。文字で入力してください。
robot-voice-silence = 聞き取れませんでした。マイクに近づいて、もう一度どうぞ。
robot-voice-busy = いま混み合っています。数秒待つか、文字で入力してください。
robot-voice-failed = 文字にできませんでした。もう一度試すか、文字で入力してください。
robot-voice-stop = 話し終わる
robot-voice-start = 声で質問する
robot-voice-writing = 文字にしています…
robot-voice-written = 内容を確かめてから送ってください。
robot-voice-listening = 聞いています（30 秒まで）。話し終わったら、もう一度タップしてください。
robot-voice-listening-by-browser = 聞いています。ブラウザーが音声を提供元に送ることがあります。
robot-secure-why = ブラウザーは、暗号化されたページにだけマイクを許可します。ロボットのパソコンには暗号化されたページがありますが、ふつうは認証局の保証がありません。そのため「接続はプライベートではありません」などと警告されることがあります。
robot-secure-chrome = Chrome、Edge: 「詳細設定」から「アクセスする」を選びます。
robot-secure-safari = Safari: 「詳細を表示」から「この Web サイトを閲覧」を選びます。
robot-secure-firefox = Firefox: 「詳細へ進む」から「危険性を承知で続行」を選びます。
robot-secure-caution = この操作は { $site } に対してだけ行ってください。銀行やお店のサイトでは決して行わないでください。このページがパスワードを尋ねることはありません。
robot-secure-go-on = 進む
robot-secure-heading = 声で質問する前に
robot-secure-none = いまは声で質問できません。
robot-secure-type = 文字で入力する
robot-shake = ふって出会う
robot-shake-ready = このスマホと相手をいっしょに持って、3秒ほどふってください。
robot-shake-sent = いっしょにふった相手をさがしています…
robot-shake-met = { $names }と出会いました！
robot-shake-nobody = いっしょにふった相手が見つかりません。片手で両方を持って、もう一度どうぞ。
robot-shake-doubtful = だれといっしょにふったのか、はっきりしません。もう一度どうぞ。
robot-shake-stranger = 先にオペレーターの承認が必要です。
robot-shake-no-place = いまは、いっしょに入れる会話がありません。
robot-shake-insecure = モーションセンサーは https のページでしか使えません。オペレーターに https のリンクをもらってください。
robot-shake-no-sensor = このブラウザーではモーションセンサーが使えないか、許可されていません。
robot-shake-unshaken = ふったことを感知できませんでした。もう少し強くふってください。
robot-shake-offline = ゲートウェイにつながりませんでした。もう一度どうぞ。
