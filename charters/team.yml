# A team whose plan is rejected, revised and approved, and whose shutdown needs a person's yes.
#   stackchan-bridge demo --charter charters/team.yml
# When the team asks for your approval, type the !sc command that it shows.
band: team
purpose: Prepare a poster for the fair
language: en
rules:
  - Ask for work with a request, and give a reason when you reject one
members:
  - { name: lead, role: moderator, brief: "Review plans, and end the session when the work is done" }
  - { name: writer, role: writer, brief: Plan and write the poster }
approvals: [shutdown]
limits:
  answer_ms: 600000    # How long the team waits for a person before it talks on.

# The simulated robots' lines, in order.
demo:
  robots:
    lead: { name: Midori }
    writer: { name: Sakura }
  scenes:
    - { by: lead, to: writer, say: "Sakura, what is your plan for the poster?" }
    - { by: writer, to: lead, request: plan, say: "Twelve pages of text. Please sign it off." }
    - { by: lead, move: reject, say: "No: nobody reads twelve pages standing up." }
    - { by: writer, move: resubmit, say: "Then one page, with one large photo." }
    - { by: lead, move: approve, say: "That works. Approved." }
    - { by: writer, to: lead, say: "Thank you. Will you order the print?" }
    - { by: lead, move: start, say: "I'm sending it to the printer." }
    - { by: writer, to: lead, say: "I can hear it running." }
    - { by: lead, move: complete, say: "The poster is printed." }
    - { by: writer, to: lead, say: "Then my work is done." }
    - { by: lead, to: writer, request: shutdown, say: "Sakura, please shut down for today." }
    - { by: writer, when: approved, move: start, say: "A person said yes, so I'm saving my files." }
    - { by: lead, when: running, to: writer, say: "Take your time." }
    - { by: writer, when: running, move: complete, say: "All saved. Good night." }
    - { by: lead, when: rejected, move: withdraw, say: "A person said no, so Sakura stays on." }
    - { by: lead, steer: end, say: "That is all for today." }
