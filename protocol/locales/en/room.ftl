trouble-offline = The venue { $venue } is not connected, so your messages are not reaching its robots.
trouble-too-late = Your message arrived too late for the robots to answer. Send it again if it still matters.
trouble-no-key = The venue { $venue } could not decrypt a message. Check that your client also sends to devices that you have not verified, and send it again.
trouble-no-words = The robots get text and voice messages, but no pictures or files.
trouble-voice-too-large = Audio of more than { $megabytes } MB does not reach the robots.
room-invitation-not-allowed = The robot's operator has not allowed you to invite it.
