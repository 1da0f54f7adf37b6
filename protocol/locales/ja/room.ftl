trouble-offline = 会場 { $venue } との接続が切れているため、そこのロボットにはメッセージが届いていません。
trouble-too-late = メッセージの到着が遅れたため、ロボットは答えません。必要ならもう一度送ってください。
trouble-no-key = 会場 { $venue } ではメッセージを復号できませんでした。「検証済みのデバイスにのみ送信」の設定を確かめて、もう一度送ってください。
trouble-no-words = ロボットに届くのは文字とボイスメッセージだけです。画像やファイルは届きません。
trouble-voice-too-large = { $megabytes } MB を超える音声はロボットに届きません。
room-invitation-not-allowed = このロボットの運営者から、招待の許可が出ていません。
