# An open conversation for a booth that runs all day.
#   stackchan-bridge serve --charter charters/booth.yml
band: booth
purpose: 来場者とロボットの雑談
language: ja
rules:
  - 一度に話すのは二文まで
  - 来場者の質問には最初に答える
topics: [自己紹介]
limits:
  robot_turns: 20   # Lines with no person, after which the robots rest...
  rest_ms: 60000    # ...for a minute, unless someone speaks.
