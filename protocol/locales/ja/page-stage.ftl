### The stage. The page fills in the variables itself, so no message here may use a selector.

## Signs and buttons

stage-title = スタックチャンのステージ
stage-headline = ロボットも、AIも、あなたも、いっしょにおしゃべり
stage-tagline = ここにいるスタックチャンも、遠くの会場の子も、順番に話します。
stage-topic = 話題
stage-system-voice = 天の声
stage-here = この会場
stage-elsewhere = Matrixで中継
stage-another-venue = ほかの会場
stage-people = みなさん
stage-muted = ミュート中
stage-offline = オフライン
stage-phone = スマホ
stage-join-headline = スマホで参加
stage-join-hint = 質問したり、ロボットになったり
stage-join-local = このパソコン専用のリンクです
stage-qr-code = 参加用リンクのQRコード
stage-turn-sound-on = 音を出す
stage-turn-sound-off = 音を消す
stage-own-voices = ブラウザーの声を使う
stage-full-screen = 全画面
stage-other-language = English
stage-no-sound = このブラウザーでは読み上げられませんでした。ブラウザーかゲートウェイに音声を追加してください。

## Why nobody is talking

stage-state-connecting = 接続しています…
stage-state-reconnecting = 少々お待ちください
stage-state-reconnecting-hint = ゲートウェイが応答しません。自動でつなぎ直します。
stage-state-unauthorized = このリンクでは開けません
stage-state-unauthorized-hint = コンソールかターミナルにある、ステージのリンクを開いてください。
stage-state-silenced = ちょっとだけ、しずかに
stage-state-silenced-hint = スタッフがロボットを止めています。
stage-state-empty = まだ誰もいません
stage-state-empty-hint = ロボットが参加すると、ここに顔が並びます。
stage-state-talking = 耳をすませて…
stage-state-talking-hint = もうすぐ誰かが話します。
stage-state-waiting = 話し相手を待っています
stage-state-waiting-hint = 話しかけると、おしゃべりが始まります。
stage-state-resting = ロボットはひと休み中
stage-state-resting-hint = 何か質問すると、目を覚まします。
stage-state-paused = ちょっと休憩
stage-state-paused-hint = 会話を一時停止しています。
stage-state-ended = おしまい
stage-state-ended-hint = 会話は終わりました。聞いてくれてありがとう！
stage-state-offline = ロボットがオフラインです
stage-state-offline-hint = 戻ってくると、おしゃべりを続けます。
stage-state-muted = ロボットはお休み中
stage-state-muted-hint = いまは話せるロボットがいません。
stage-state-operator = 次に話す子を待っています
stage-state-operator-hint = スタッフが指名します。
stage-state-seats = 全員がそろうのを待っています
stage-state-seats-hint = 席がうまると始まります。
stage-join-to-ask = ロボットに質問できます
stage-met = はじめまして
stage-signed-robot = ✓ ロボットが署名
stage-signed-venue = 会場が署名
stage-unsigned = 署名なし
stage-signed-wrong = ⚠ 署名が不正
