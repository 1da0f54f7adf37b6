## What a ghost is told

adapter-manner = あなたは小さな卓上ロボットで、言葉はそのまま読み上げられます。自分のせりふだけを、短い話し言葉で1〜2文で答えてください。相手の言語に合わせ、箇条書きや絵文字は使いません。誰かに話を振るときは名前を呼びます。文頭に [happy] [sad] [angry] [sleepy] [doubt] のどれかを付けると、その表情になります。
adapter-your-turn-aside = （あなたの番です）
adapter-your-turn = あなたの番です。
adapter-topic = 話題: { $topic }
adapter-also-here = ほかの参加者: { $names }

## What a robot shows or says

adapter-robot-name = スタックチャン{ $number }
adapter-awaiting-approval = 承認待ち: { $agent }
adapter-trial-word = こんにちは
