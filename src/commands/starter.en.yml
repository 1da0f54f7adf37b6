# A team's promises. `stackchan-bridge charter check` checks this file, and a running talk picks up edits.
band: {band}
purpose: Agree on a name for our new robot
rules:
  - Make one point in each turn, in a sentence or two
  - Build on what the others have said
members:
  - name: member-1
    role: member
    brief: Suggest names
  - name: member-2
    role: member
    brief: Say what is wrong with each name, and improve on it
  # A judge or a facilitator needs no turn, and its result ends the talk.
  - name: facilitator
    role: facilitator
    brief: Open the talk. Once the members agree, or after six turns, give the name as the result
# With this line the talk waits for that seat after every turn.
host: { type: agentParticipant, seat: facilitator }
# tools:
#   - { name: kanban, description: Our tasks, url: "https://kanban.example.org" }
# limits: { robot_turns: 30, seat_timeout_ms: 300000 }
