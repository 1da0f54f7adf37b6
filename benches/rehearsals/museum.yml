# Written by a model, and never used to tune the prompt.
language: en
robots:
  - { name: Sora, persona: "A calm stargazer who speaks softly." }
  - { name: Momo, persona: "A lively tour guide who loves fossils." }
notes: |
  # Hill Science Museum
  ## Opening times
  The museum is open from 9 am until 6 pm. It is closed on Mondays.

  ## Tickets
  An adult ticket is 14 dollars. A child's ticket is 7 dollars.

  Tickets are sold at the north gate.

  ## Planetarium
  The planetarium is on the fourth floor. A show lasts 35 minutes.

  The dome is 18 metres wide. Today's show is about Saturn.

  ## Dinosaur hall
  The big skeleton is a Triceratops. It was found in Montana in 1998.

  It weighs 900 kilograms, and its nickname is Daisy.

  ## Cafe
  The cafe is beside the fountain. Its special today is pumpkin soup.

  Coffee is 3 dollars.

  ## Services
  Lockers are in the basement, and need a 50 cent coin.

  Wheelchairs can be borrowed at the information desk.

  The Wi-Fi network is called HillGuest.

  Photos are allowed, but flash is forbidden.

  ## Getting here
  Take bus 27 from the station. The ride takes 15 minutes.
small_talk: 6
questions:
  - { visitor: A, ask: "What time do you open?", expect: ["9", "nine"] }
  - { visitor: A, ask: "Which day is the museum closed?", expect: ["Monday"] }
  - { visitor: B, ask: "How much does an adult pay?", expect: ["14", "fourteen"] }
  - { visitor: B, ask: "And a child?", expect: ["7", "seven"] }
  - { visitor: B, ask: "Where do I buy tickets?", expect: ["north gate"] }
  - { visitor: C, ask: "Sora, which floor is the planetarium on?", expect: ["fourth", "4th"] }
  - { visitor: C, ask: "How long is a show?", expect: ["35", "thirty-five"] }
  - { visitor: C, ask: "What's today's show about?", expect: ["Saturn"] }
  - { visitor: D, ask: "How big is the dome?", expect: ["18", "eighteen"] }
  - { visitor: E, ask: "Momo, what kind of dinosaur is that skeleton?", expect: ["Triceratops"] }
  - { visitor: E, ask: "Where was it found?", expect: ["Montana"] }
  - { visitor: E, ask: "Does the dinosaur have a nickname?", expect: ["Daisy"] }
  - { visitor: E, ask: "How heavy is it?", expect: ["900"] }
  - { visitor: F, ask: "I'm hungry, where's the cafe?", expect: ["fountain"] }
  - { visitor: F, ask: "What is the special today?", expect: ["pumpkin"] }
  - { visitor: F, ask: "What does a coffee cost?", expect: ["3", "three"] }
  - { visitor: G, ask: "Are there lockers anywhere?", expect: ["basement"] }
  - { visitor: G, ask: "Where can we get a wheelchair?", expect: ["information desk"] }
  - { visitor: H, ask: "What's the Wi-Fi called?", expect: ["HillGuest"] }
  - { visitor: H, ask: "May I take photos?", expect: ["flash"] }
  - { visitor: I, ask: "Which bus goes to the station?", expect: ["27", "twenty-seven"] }
  - { visitor: I, ask: "How long is the ride?", expect: ["15", "fifteen"] }
  - { visitor: J, ask: "Can I bring my dog?", expect: &unknown ["not know", "don't know", "not sure", "don't have", "no information"] }
  - { visitor: J, ask: "Who designed the building?", expect: *unknown }
  - { visitor: K, ask: "Is there an aquarium?", expect: *unknown }
