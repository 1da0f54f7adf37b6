## In the language that the demo's robots talk in

cli-demo-type-a-line = 文字を打って Enter を押すと会話に入れます。例:「{ $name }、元気？」 終了は Ctrl-C です。
cli-demo-purpose = ロボットと人の雑談
