//! Small talk, each phrase in Japanese and in English.

use stackchan_protocol::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Phrase(&'static str, &'static str);

pub(crate) struct Topic {
    pub(crate) question: Phrase,
    pub(crate) answers: [Phrase; 3],
}

impl Phrase {
    /// `{name}` stands for `name`.
    pub(crate) fn say(self, language: Language, name: &str) -> String {
        language.pick(self.0, self.1).replace("{name}", name)
    }

    /// Whether `text` has this phrase, which must have no name in it, in either language.
    pub(crate) fn is_in(self, text: &str) -> bool {
        text.contains(self.0) || text.contains(self.1)
    }
}

pub(crate) const INTRODUCTIONS: [Phrase; 3] = [
    Phrase("こんにちは、{name}です。", "Hello, I'm {name}."),
    Phrase("はじめまして、{name}だよ。", "Hi there! {name} here."),
    Phrase("{name}です。よろしくね。", "I'm {name}. Nice to meet you all."),
];

pub(crate) const CALLING: Phrase = Phrase("{name}さん、", "{name}, ");

pub(crate) const PASSING_ON: [Phrase; 2] =
    [Phrase("{name}さんは？", " And you, {name}?"), Phrase("{name}さんはどう？", " How about you, {name}?")];

pub(crate) const TO_A_QUESTION: [Phrase; 2] = [
    Phrase(
        "{name}さん、いい質問ですね。台本にないので宿題にします。",
        "Good question, {name}. That one isn't in my script.",
    ),
    Phrase("うーん、{name}さん、それは考えておきますね。", "Hmm, {name}, I'll have to think about that."),
];

pub(crate) const TO_A_REMARK: [Phrase; 2] = [
    Phrase("{name}さん、話しかけてくれてありがとう。", "Thanks for joining in, {name}!"),
    Phrase("はい、{name}さん。ちゃんと聞こえています。", "I hear you loud and clear, {name}."),
];

pub(crate) const TOPICS: [Topic; 5] = [
    Topic {
        question: Phrase("そちらの天気はどう？", "how's the weather there?"),
        answers: [
            Phrase("窓の外は晴れてるよ。", "Sunny, through the window."),
            Phrase("机の上はいつも快適。", "It's always mild on a desk."),
            Phrase("雨かな。濡れたら大変。", "Rain, I think. I'm staying in."),
        ],
    },
    Topic {
        question: Phrase("得意なことは何？", "what are you good at?"),
        answers: [
            Phrase("うなずきなら任せて。", "Nodding. I practise daily."),
            Phrase("まばたきが自慢です。", "I have a very fine blink."),
            Phrase("じっと待つことかな。", "Sitting perfectly still."),
        ],
    },
    Topic {
        question: Phrase("行ってみたい場所は？", "where would you like to go?"),
        answers: [
            Phrase("海を見てみたいな。", "I'd love to see the sea."),
            Phrase("となりの机まで。", "All the way to the next desk."),
            Phrase("コンセントのある所なら。", "Anywhere with a socket."),
        ],
    },
    Topic {
        question: Phrase("好きな音はある？", "do you have a favourite sound?"),
        answers: [
            Phrase("サーボの回る音。", "The whirr of a servo."),
            Phrase("キーボードの音が好き。", "Typing. It means company."),
            Phrase("おはようの声です。", "Someone saying good morning."),
        ],
    },
    Topic {
        question: Phrase("腕があったら何をする？", "what would you do with arms?"),
        answers: [
            Phrase("みんなに手を振りたい。", "Wave at everybody."),
            Phrase("自分で充電するよ。", "Plug myself in."),
            Phrase("お茶をいれてみたいな。", "Make someone a cup of tea."),
        ],
    },
];
