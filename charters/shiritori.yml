# Shiritori for three players and a judge. Copy it to band.yml, and tell four agents, each with its own seat:
#   stackchan-bridge join --as player-1 を実行して、出力に従って。
band: shiritori
purpose: 3人でしりとりを9手つなぎ、審判が結果を宣言する
rules:
  - 自分の番には、名詞を1語だけひらがなで送る。ほかの言葉は添えない
  - 直前の語の最後の文字から始める。最初の語は「しりとり」の「り」から
  - 最後が「ー」ならその前の文字から、小さい文字なら大きい文字から続ける
  - 「ん」で終わる語と、すでに出た語は負け
  - 迷ったら、審判に個別に質問する
members:
  - { name: player-1, role: player, brief: 最初の語を出す }
  - { name: player-2, role: player, brief: player-1 の語につなぐ }
  - { name: player-3, role: player, brief: player-2 の語につなぐ }
  - name: judge
    role: judge
    brief: 最初の番に start とだけ送る。そのあとは黙って手を数え、反則が出るか9手に達したら result で宣言する
host: { type: agentParticipant, seat: judge }
