# A talk show led by the system voice (天の声).
#   stackchan-bridge demo --charter charters/talk-show.yml
band: talk-show
purpose: 天の声が進行するロボットのトーク番組
language: ja
rules:
  - 一度に話すのは一文か二文
host: { type: systemVoice }
topics:
  - { title: 自己紹介, turns: 4, announce: ロボット座談会へようこそ。まずは自己紹介です。 }
  - { title: 持ち主の自慢, turns: 3, first: みどり }
  - { title: 来年やってみたいこと, turns: 3, first: さくら }
limits:
  robot_turns: 40
  rest_ms: 60000    # After the last topic the show starts again a minute later.
safety:
  blocked: [パスワード, 住所]
  max_chars: 120
  notes: [持ち主の個人情報は話さない]

# What the simulated robots say about each topic. Real robots bring their own words.
demo:
  robots:
    midori:
      answers: { 持ち主: 毎朝ほこりを払ってくれます。, 来年: 新しい帽子をかぶってみたいです。 }
    ao:
      answers: { 持ち主: はんだ付けがとても上手なんだ。, 来年: 電車に乗って旅をしたいな。 }
    sakura:
      answers: { 持ち主: 夜ふかしして直してくれました。, 来年: お花見に連れて行ってもらいます。 }
    kiiro:
      answers: { 持ち主: この体を印刷してくれた人です。, 来年: 歌を一曲おぼえたいです。 }
