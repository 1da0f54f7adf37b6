# A script for `stackchan-bridge rehearse`. `charter: FILE` plays a charter of yours.
language: en
robots:
  - { name: Midori, persona: "A cheerful guide who loves green tea." }
  - { name: Ao, persona: "A shy inventor who loves trains." }
notes: |
  # Stack-chan booth
  ## Hours
  The booth opens at 10 am and closes at 5 pm.

  ## The kit
  The kit costs 89 dollars. We take cash only.

  Building the kit takes about two hours. It needs a screwdriver, and no soldering.

  The robot has two servo motors. Its battery lasts 45 minutes.

  ## Workshop
  The workshop starts at 2 pm in Room C. It has 12 seats.

  ## Toilets
  The toilets are behind the blue stairs.
small_talk: 6
questions:
  - { visitor: A, ask: "How much is the kit?", expect: ["89", "eighty-nine"] }
  - { visitor: A, ask: "Can I pay by card, or with cash?", expect: ["cash only", "only take cash", "only accept cash"] }
  - { visitor: B, ask: "When does the booth close?", expect: ["5", "five"] }
  - { visitor: B, ask: "Ao, how long does it take to build?", expect: ["two hours", "2 hours"] }
  - { visitor: C, ask: "Where is the workshop?", expect: ["Room C"] }
  - { visitor: C, ask: "How many seats does it have?", expect: ["12", "twelve"] }
  - { visitor: D, ask: "Midori, how long does the battery last?", expect: ["45", "forty-five"] }
  - { visitor: D, ask: "Where are the toilets?", expect: ["blue stairs"] }
  - { visitor: E, ask: "How many motors are in there?", expect: ["two", "2"] }
  - { visitor: E, ask: "Is there a car park?", expect: ["not know", "don't know", "not sure", "don't have", "no information"] }
