## In the language that the demo's robots talk in

cli-demo-type-a-line = Type a line and press Enter to join in, such as "{ $name }, how are you?". Ctrl-C ends the demo.
cli-demo-purpose = Small talk between robots and people
