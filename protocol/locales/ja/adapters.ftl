## What a ghost is told

adapter-your-turn-aside = （あなたの番です）
adapter-your-turn = あなたの番です。
adapter-topic = 話題: { $topic }

## What a robot shows or says

adapter-robot-name = スタックチャン{ $number }
adapter-awaiting-approval = 承認待ち: { $agent }
adapter-trial-word = こんにちは
adapter-fillers = えっとね、 / うーん、 / そうだなあ、 / あのね、
adapter-trial-question = あなたはどんなロボットですか？
adapter-tool-result = （ツール { $tool } の呼び出しは { $state } です: { $words }）
adapter-line-of-person = { $name }（人）: { $words }
adapter-line-of-robot = { $name }（ロボット）: { $words }
adapter-sum-up = 上の会話を、短い4文以内で要約してください。誰が何を言ったか、名前、数字、約束は残してください。
adapter-tool-bad-call = そのツールはないか、引数が JSON オブジェクトではありません。
adapter-tool-waits = まだ実行されていません。人の承認を待っています。そのことを伝えてください。
adapter-tool-failed = ツールは失敗しました: { $why }
adapter-tool-refused = このツールは今は使えません。実行されていません。
adapter-picture-unseen = (画像が送られましたが、あなたには見えません。内容を推測しないでください。)
adapter-voice-sample = こんにちは、スタックチャンです。
