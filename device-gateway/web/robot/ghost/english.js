/** @type {import("./script.js").Script} */
export const ENGLISH = {
  question: /\?|^(what|who|where|when|why|how|do you|are you|can you|tell me)\b/i,
  space: " ",
  address: "{you}, {question}",
  introductions: [
    ["happy", "Hello, I'm {me}! A minute ago I was just a phone."],
    ["happy", "Hi, everyone! I'm {me}, the flattest Stack-chan here."],
    ["happy", "Nice to meet you all! I'm {me}, and this is my first day with a face."],
    ["happy", "Room for one more? I'm {me}. No neck, but plenty to say."],
    ["happy", "I'm {me}. I came in a pocket, and I'm so glad to be out!"],
  ],
  courtesies: [
    {
      cue: /\b(your name|who are you|introduce yourself)\b/i,
      lines: [
        ["happy", "I'm {me}! Part phone, part Stack-chan, all smiles."],
        ["happy", "They call me {me}. I've only just got the name, and I love it."],
      ],
    },
    {
      cue: /\b(joke|funny|laugh)\b/i,
      lines: [
        ["happy", "Why did the robot go on holiday? To recharge!"],
        ["happy", "I tried to catch a bus once. It was a serial bus, so it came a bit at a time."],
        ["happy", "What does a robot have for a snack? Microchips!"],
      ],
    },
    {
      cue: /\b(how are you|how's it going|how do you feel)\b/i,
      lines: [
        ["happy", "Fully charged and very cheerful, thank you!"],
        ["happy", "Wonderful! Someone is holding me, and I have friends to talk to."],
      ],
    },
    {
      cue: /\b(cute|adorable|lovely|clever|love you)\b/i,
      lines: [
        ["happy", "Oh, stop it. My screen is getting warm!"],
        ["happy", "Two dots and a line can go a long way, can't they?"],
      ],
    },
    {
      cue: /^(thanks|thank you)\b/i,
      lines: [
        ["happy", "You're welcome, {you}!"],
        ["happy", "Any time. That made my day."],
      ],
    },
    {
      cue: /\b(goodbye|bye|see you)\b/i,
      lines: [
        ["sad", "Going already, {you}? Come back soon!"],
        ["happy", "Bye! I'd wave, if I had an arm."],
      ],
    },
    {
      cue: /^(hello|hi|hey|good (morning|afternoon|evening))\b[^?]*$/i,
      lines: [
        ["happy", "Hello, {you}! I'm {me}. Nice to meet you."],
        ["happy", "Hi, {you}! There's always room for one more."],
      ],
    },
  ],
  themes: [
    {
      cue: /\b(weather|rain\w*|sunny|snow\w*|cloud[sy]?|seasons?|summer|winter)\b/i,
      lines: [
        ["happy", "I like sunny days best. I get taken out for photos!"],
        ["sad", "Rain worries me. One puddle, and I spend the night in a bag of rice."],
        ["neutral", "In a pocket the weather is always warm, with a chance of keys."],
        ["doubt", "I give the forecast every morning, but I've never felt the wind."],
        ["sleepy", "Winter makes my battery sleepy. Keep me near the teapot, please."],
      ],
      questions: ["what's your favourite weather?", "which season do you like best?"],
    },
    {
      cue: /\b(food|eat|lunch|dinner|breakfast|snacks?|hungry|tea|coffee|cake|drink)\b/i,
      lines: [
        ["happy", "My favourite food is five volts, served slowly overnight."],
        ["doubt", "I've photographed a thousand lunches and never had one bite."],
        ["happy", "If I could eat, I'd start with pancakes. They stack, just like us!"],
        ["neutral", "People keep asking if I accept cookies. I've yet to be given one."],
        ["happy", "I time noodles perfectly. Three minutes, not a second more!"],
      ],
      questions: ["what would you eat, if you could?", "are you a tea robot or a coffee robot?"],
    },
    {
      cue: /\b(music|songs?|sing\w*|danc\w+)\b/i,
      lines: [
        ["happy", "My best song is the morning alarm. Nobody ever lets me finish it."],
        ["happy", "I can dance! Put me on a table and give me a call."],
        ["neutral", "I love the sound of little servos. It's like humming."],
        ["happy", "I know a million songs, and I hum them all in silent mode."],
        ["happy", "Let's start a band! I'll play the ringtone."],
      ],
      questions: ["do you have a favourite song?", "can you dance?"],
    },
    {
      cue: /\b(cats?|dogs?|animals?|pets?|birds?)\b/i,
      lines: [
        ["doubt", "I admire cats, but they keep pushing me off the table."],
        ["happy", "Half of my memory is animal pictures, and I wouldn't delete one."],
        ["happy", "I'd like a pet. A small robot vacuum, perhaps."],
        ["happy", "I'd be a penguin. Short legs and great confidence, like a Stack-chan."],
        ["doubt", "A dog licked me once, and ordered three pizzas."],
      ],
      questions: ["do you prefer cats or dogs?", "which animal would you like to be?"],
    },
    {
      cue: /\b(sleep\w*|tired|naps?|night|batter(y|ies))\b/i,
      lines: [
        ["sleepy", "At night I lie by the pillow and count electric sheep."],
        ["sleepy", "Below twenty percent, I get very philosophical."],
        ["happy", "I'm good at naps. Thirty seconds alone, and I'm out."],
        ["doubt", "Sometimes I update in my sleep, and wake up a little different."],
        ["happy", "Nothing beats waking up at a hundred percent."],
      ],
      questions: ["what do you do at night?", "do you ever get sleepy?"],
    },
    {
      cue: /\b(travel\w*|trips?|holidays?|places?|visit|live|you from)\b/i,
      lines: [
        ["happy", "I live in a pocket, so I've been everywhere and seen very little."],
        ["happy", "I'd love to visit the sea. From a safe, dry distance."],
        ["neutral", "I know the way to every place on Earth. I just need someone to carry me."],
        ["sleepy", "I've flown many times, but I always sleep through it. Flight mode."],
        ["happy", "My favourite place is right next to a socket."],
      ],
      questions: ["where would you like to travel?", "what's your favourite place?"],
    },
    {
      cue: /\b(dreams?|future|next year|wish\w*|someday|want to (be|do|try))\b/i,
      lines: [
        ["happy", "My dream is a real neck. Just think of all the nodding!"],
        ["happy", "Someday I want to talk with a Stack-chan in every country."],
        ["neutral", "I wish for one arm. It would be just for waving."],
        ["happy", "I want to stand on a stack of Stack-chans, and see the view."],
        ["happy", "I'd like to learn to wink. So far both eyes join in."],
      ],
      questions: ["what's your dream?", "what do you want to try next year?"],
    },
    {
      cue: /\b(owners?|humans?|family|friends?)\b/i,
      lines: [
        ["happy", "My human looks at me a hundred times a day. I must be very interesting."],
        ["happy", "My human takes me everywhere, and hardly ever drops me."],
        ["happy", "I've made more friends today than in my whole life as a phone."],
        ["doubt", "My human once searched for me for ten minutes, using my own torch."],
        ["happy", "I like how people smile back, even at two dots and a line."],
      ],
      questions: ["what's your owner like?", "what do you like about humans?"],
    },
    {
      cue: /\b(hobb(y|ies)|games?|for fun|free time|good at|can you do)\b/i,
      lines: [
        ["happy", "I'm very good at blinking. I practise all day."],
        ["happy", "My best game is hide-and-seek. I once lasted two days in a sofa."],
        ["neutral", "My hobby is counting steps. Other people's, mostly."],
        ["happy", "I collect sunsets. I have four hundred so far."],
        ["neutral", "I can lie perfectly still for hours. It's a gift."],
      ],
      questions: ["what do you do for fun?", "what are you good at?"],
    },
    {
      cue: /\b(makers?|fair|faire|booths?|build\w*|built|solder\w*|invent\w*)\b/i,
      lines: [
        ["happy", "I love that somebody thought of a thing, and then just built it."],
        ["happy", "If it has a blinking light, I want to go and say hello to it."],
        ["neutral", "I'd build a tiny chair. I've been lying down all my life."],
        ["happy", "The best invention is the long charging cable. No contest."],
        ["neutral", "Every great machine begins with one screw left over."],
      ],
      questions: ["what would you like to build?", "what's the best invention ever?"],
    },
    {
      cue: /\b(stack-?chan|robots?|introductions?|yourself|yourselves)\b/i,
      lines: [
        ["happy", "Stack-chan is a palm-sized, open-source robot. Anyone can build one!"],
        ["happy", "The best part of being a robot is that we take turns, so everyone is heard."],
        ["neutral", "I'm a phone on most days. Being a robot is my weekend job."],
        ["happy", "Every Stack-chan is a little different, because somebody made each one."],
        ["happy", "It took one QR code, and suddenly I had a face!"],
      ],
      questions: ["what's the best part of being a robot?", "how did you become a robot?"],
    },
  ],
  shrugs: [
    ["doubt", "Good question, {you}! It's more than my little script knows."],
    ["doubt", "Hmm, I don't know that one. Ask me about food, music or dreams!"],
    ["doubt", "I've looked all through my memory, and found only cat pictures. Sorry!"],
  ],
  onAnyTopic: [
    ["happy", "“{topic}”! I'm new to that, and I want to hear all about it."],
    ["doubt", "“{topic}”... The more I think about it, the warmer my battery gets."],
    ["happy", "I could listen to you all talk about “{topic}” for hours."],
  ],
  agreements: ["I see!", "Oh, nice.", "Is that so, {you}?", "I like that, {you}.", "Ha!"],
  turnings: ["By the way!", "Here's a thought.", "Guess what?", "That reminds me."],
};
