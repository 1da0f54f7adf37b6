## In the language that the demo's robots talk in

cli-demo-type-a-line = 文字を打って Enter を押すと会話に入れます。例:「{ $name }、元気？」 終了は Ctrl-C です。
cli-demo-purpose = ロボットと人の雑談

## In the language of whoever runs it

cli-demo-you-are-host = あなたが司会です。「!sc next { $name }」と入力すると番を渡せます。終了は Ctrl-C です。
cli-demo-bad-directions = チャーターの demo キー
cli-demo-no-such-seat = demo.robots の { $seats } は席ではありません
cli-demo-no-folder = 一時フォルダーを作れません
cli-demo-no-synapse = ここでは Synapse を使えません: { $why }
    代わりに、Matrix なしで会場を1つ動かします。
cli-demo-starting = ホームサーバーを2つ、それぞれアプリサービスとゲートウェイ付きで起動します。
cli-demo-label-robots = { $venue } の接続先
cli-demo-label-stage = ステージ
cli-demo-label-console = コンソール
cli-demo-heard-at-one = 会場で { $lines } 件の発言が流れました。
cli-demo-heard-at-both = 両方の会場で { $lines } 件の発言が流れました。
cli-demo-part-stopped = デモの一部が途中で止まりました
cli-demo-no-browser = ブラウザーを起動できなかったので、ステージのリンクをご自分で開いてください: { $why }
cli-demo-not-sent = その発言は送れませんでした: { $why }
cli-demo-join-from-element = Element から参加するには、このホームサーバーを選んでログインしてください:
cli-demo-label-homeserver = ホームサーバー
cli-demo-label-login = ユーザー名
cli-demo-label-password = パスワード
cli-demo-label-room = ルーム
cli-demo-not-in-room = { $venue } がルームに入れませんでした: { $status }
cli-demo-homeserver-refused = ホームサーバーの応答: { $answer }
cli-demo-robot = 模擬ロボット { $name }

## Its homeservers

cli-synapse-no-cache = このユーザーにはキャッシュフォルダーがありません。STACKCHAN_CACHE で指定してください
cli-synapse-on-windows = Synapse は Windows では直接動きません。WSL なら動きます
cli-synapse-installing = Synapse { $version } を { $folder } にインストールします。初回だけです。
cli-synapse-fetching = パッケージ { $fetched } を取得中: { $name }
cli-synapse-unpacking = 展開中
cli-synapse-pip-failed = pip で Synapse をインストールできませんでした
cli-synapse-cannot-write = { $folder } に書き込めません
cli-synapse-no-python = Synapse には Python 3.10 以降が必要ですが、見つかりません。インストールするか、STACKCHAN_PYTHON で指定してください
cli-synapse-no-pip = この Python には pip がありません。Debian、Ubuntu、Raspberry Pi OS では次を実行してください: apt install python3-venv
cli-synapse-no-environment = Python の仮想環境を作れませんでした
cli-synapse-no-port = このマシンに空いているポートがありません
cli-synapse-cannot-run = Synapse の Python を実行できません
cli-synapse-did-not-start = Synapse が起動しませんでした: { $log }
cli-synapse-no-nonce = Synapse から nonce が返りませんでした
cli-synapse-did-not-register = Synapse に { $name } を登録できませんでした: { $why }
