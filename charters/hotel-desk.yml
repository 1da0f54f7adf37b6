# A hotel desk, where the robot whose job fits a question wins it.
#   stackchan-bridge demo --charter charters/hotel-desk.yml
band: hotel-desk
purpose: Answer guests' questions at a hotel
language: en
rules:
  - Bid only on what your job covers
members:
  - { name: front-desk, role: receptionist, brief: "Check-in, check-out and keys" }
  - { name: housekeeping, role: housekeeper, brief: Everything in the rooms }
  - { name: concierge, role: guide, brief: The neighbourhood }
limits:
  robot_turns: 0    # They answer guests, and do not chat among themselves.
  bid_ms: 5000      # The right answer matters more than a quick one. A call closes as soon as all have bid.

# The simulated guest and robots. The keys of `answers` become the keywords of each robot's job.
demo:
  guest:
    - Where can I get good ramen?
    - What time is check-out?
    - タオルをもう一枚もらえますか？
  robots:
    front-desk:
      name: Midori
      job: Front desk
      answers:
        check-out: Check-out is at eleven. Just leave your key here.
        breakfast: Breakfast is on the second floor, from seven.
        チェックアウト: チェックアウトは11時です。
    housekeeping:
      name: Ao
      job: Housekeeping
      answers:
        towel: I'll have a towel sent up right away.
        タオル: すぐにお部屋へお持ちします。
    concierge:
      name: Sakura
      job: Concierge
      answers:
        ramen: Turn left outside. The shop with the red lantern is best.
        station: The station is five minutes' walk to the north.
        ラーメン: 玄関を出て左、赤ちょうちんのお店がおすすめです。
