//! What the words around a name say about it in Japanese. All lists are in folded form, with no katakana.

use super::{
    after_any, before_any, ends_with_any,
    fold::Script,
    has_any, is_one_of,
    mention::{Group, Reading, Stance},
    question::asks,
    sentence::sentence_from,
    starts_with_any,
};

/// Names that are everyday words too, and need more evidence when they have no honorific.
const COMMON_WORDS: &str = "あお|あか|みどり|きいろ|しろ|くろ|むらさき|ぴんく|おれんじ|ちゃ|青|赤|緑|白|黒|そら|うみ|やま|かわ|もり|つき|ほし|ゆき|あめ|\
    かぜ|くも|にじ|ひかり|のぞみ|こだま|はる|なつ|あき|ふゆ|あさひ|ひなた|空|海|山|森|月|星|雪|雨|風|光|春|夏|秋|冬|花|桜|桃|はな|さくら|\
    うめ|きく|ゆり|すみれ|ひまわり|もみじ|かえで|つばき|もも|りんご|みかん|いちご|れもん|めろん|ゆず|くり|あんず|ばなな|ぶどう|とまと|くま|ねこ|\
    いぬ|うさぎ|とら|ひよこ|ぱんだ|いるか|あひる|ぺんぎん|こあら|たぬき|きつね|もち|だんご|あずき|きなこ|ちょこ|ここあ|ぷりん|みるく|くっきー|\
    もか|まろん|ごま|のり|たまご|うどん|そば|おでん|おにぎり|すし|かれー|さくらもち|まめ|こむぎ|むぎ|こころ|ゆめ|あい|みらい|すず|たま|まる|おと|うた";
/// What is said to catch someone's ear.
const CALLS: &str =
    "ねえ|ねぇ|ねー|ねえねえ|なあ|なぁ|おい|おーい|もしもし|へい|やあ|ほら|こら|おっけー|おーけー|ok|hey";
/// What may come before a name at the start of a sentence.
const OPENERS: &str = "じゃあ|じゃ|では|それでは|それじゃ|それじゃあ|さて|ところで|そういえば|あの|あのね|あのさ|あのー|あのう|えっと|えーと|あ|あっ|え|えっ|はい|うん|\
    よし|さあ|ちょっと|あと|でも|で|まず|ちなみに|そうだ|いや|もう|そして|それで";
const TURN_OPENERS: &str = "次は|つぎは|お次は|次に|次|続いて|続いては|つづいては|続きまして|まずは|最初は|最後は|最後に|今度は|とっぷばったーは|とりは";
const GREETINGS: &str = "おはよう|おはよ|こんにちは|こんにちわ|こんばんは|おやすみ|ありがとう|ありがと|さんきゅー|ごめん|すみません|よろしく|おかえり|\
    ただいま|お疲れ|お疲れ様|お疲れさま|おつかれ|おつかれさま|おめでとう|さようなら|ばいばい|またね|いらっしゃい|ようこそ|はじめまして|初めまして|\
    久しぶり|ひさしぶり|いってらっしゃい|いってきます|さすが|どうぞ|がんばれ|頑張れ|やっほー|はろー";
const REQUESTS: &str = "て|てね|てよ|んで|いで|ください|下さい|なさい|ちょうだい|お願い|おねがい|お願いします|おねがいします|どうぞ|くれる|くれない|\
    くれますか|もらえる|もらえますか|ほしい|ほしいな|ましょう|しよう|行こう|遊ぼう|あそぼう|ようよ|おいでよ|頼む|頼むよ";
/// How a sentence can end, when a name follows with no mark between.
const SENTENCE_ENDS: &str = "よ|ね|ぞ|わ|て|んで|いで|ですか|ますか|のか|かい|かな|です|ます|ました|ません|ください|なさい|たの|るの|なの|いの|んの|くの|\
    うの|思う|おもう|どう|でしょ|でしょう|ましょう|しよう|行こう|っけ|お願い|おねがい|ちょうだい|元気|大丈夫|知ってる|聞こえる|聞いてる|起きてる|くれる|どうした";
/// What one asks a person, and hardly ever a thing.
const PERSONAL_QUESTIONS: &str = "どう思|どうおも|どうする|どうした|どうかな|どうですか|どう?|どっち|どれが|何が好き|なにが好き|何がいい|何して|なにして|何を|\
    何食べ|何歳|知って|しってる|聞こえ|聞いてる|起きてる|元気|げんき|大丈夫|だいじょうぶ|分かる|わかる|できる|覚えて|行く|行きたい|来る|一緒に|いっしょに|\
    そう思|今何時|いま何時|どんな|好きな|いかが|たことある";
/// Words in hiragana that can follow a name, some of which start like a particle.
const WORDS: &str = "これ|それ|あれ|この|その|あの|ここ|そこ|こっち|そっち|あっち|ちょっと|どう|どこ|どれ|どっち|どんな|なに|なん|いま|きょう|あした|おしえ|\
    おいで|おきて|おねがい|おすすめ|おなか|いっしょ|げんき|だいじょうぶ|だいすき|だめ|がんば|はやく|はじめ|もう|もっと|もしもし|もしかして|とても|とって|\
    とまって|ところで|ともだち|でかけ|できる|でんき|にげて|のど|かわいい|すごい|すごく|ちゃんと|また|まだ|まって|いつ|さっき|そろそろ|ゆっくり|こんど|しってる|きいて|みて|やめて";
const PARTICLES: &str = "は|も|って|が|を|に|の|と|へ|で|から|より|まで|や|なら|だけ|しか|こそ|ばかり|なんて|みたい|らしい|っぽい|だ|です|じゃな|ち|んち|ん家|家|とこ|宛|用|製|作";
const HEARSAY: &str = "らしい|だそう|るそう|たそう|いそうです|って言って|と言って|っていって|だって。|んだって|みたいだ|みたいです|みたい。|ようです|とのこと|と聞";
const ABSENCE: &str = "お休み|休みです|休みだ|欠席|留守|いない|いません|来てない|来ていない|来ない|来られ|帰った|帰りました|帰っちゃ|どこ行|どこに行|どこにいる|\
    どこ?|充電中|修理中|故障中|見なかった|見かけ|呼んで|連れて|って誰|ってだれ|どんな子|どんな人|という";
const HANDOVERS: &str = "に聞いてみましょう|に聞いてみよう|に聞いてみます|に聞いてみたい|に聞きたい|に聞きます|に聞きましょう|に聞こう|にお聞き|に伺|にうかが|にお伺い|\
    に質問|にお願いし|にお願いが|にお願いです|にばとん|に振|に回し|にまいく|に答えてもら|に話してもら|にお話しいただ|にお話を|に相談が|からどうぞ|からお願い|\
    から始め|からいき|から行き|からも一言|から一言|の番|の出番|のたーん|の意見を聞|の意見も聞|の意見は|の話を聞きましょう|の話も聞き|の考えを聞|の感想を";
/// What makes a compound noun of a name.
const COMPOUNDS: &str =
    "色|味|餅|茶|畑|組|号|並木|前線|信号|空|柄|型|祭|狩|見|屋|山|川|駅|町|公園|汁|飯|焼|合戦|景色|模様|粉|類";

pub(super) fn read(group: &Group) -> Reading {
    let after = after_any(group.after(), "たち|達").unwrap_or(group.after());
    // A name may be drawn out, or have a laugh after it.
    let rest = after.trim_start_matches(['ー', '〜', '~']);
    let is_set_off = Script::starting(rest) == Script::Gap || is_one_of(rest, "笑|w|ww|www") || rest.starts_with("っ!");
    // Speech recognition may put a space between every two words.
    let spaced_particle =
        rest.strip_prefix(' ').filter(|rest| after_any(rest, PARTICLES).is_some_and(|rest| rest.starts_with(' ')));
    let sentence = sentence_from(spaced_particle.unwrap_or(rest));
    let is_word = starts_with_any(sentence, WORDS) || starts_with_any(sentence, GREETINGS);
    if is_set_off && spaced_particle.is_none() {
        set_off(group, rest)
    } else if starts_with_any(sentence, PARTICLES)
        && !is_word
        && Script::starting(group.spelt_after()) != Script::Katakana
    {
        with_particle(group, sentence)
    } else {
        run_on(group, sentence, is_word)
    }
}

/// A mark, a space or the end follows the name.
fn set_off(group: &Group, rest: &str) -> Reading {
    let before = group.before();
    let words_before = before.trim_end_matches(|c| Script::of(c) == Script::Gap);
    let clause_before = words_before.rsplit(|c| Script::of(c) == Script::Gap).next().unwrap_or_default();
    if ends_with_any(words_before, TURN_OPENERS) {
        return (Stance::Called, "the floor is handed to them");
    }
    let ends_sentence =
        ends_with_any(words_before.trim_end_matches('ー'), SENTENCE_ENDS) || ends_with_any(words_before, GREETINGS);
    let follows_a_sentence = starts_sentence(before) || ends_sentence;
    if !follows_a_sentence && ends_with_any(words_before, "は|が|を|と|や") && !asks(rest) && !requests(rest) {
        return (Stance::About, "it ends a statement");
    }
    let is_modified =
        before.ends_with(['る', 'い', 'た', 'な', 'の', 'う', 'く', 'す', 'つ', 'ぶ', 'む']) && !follows_a_sentence;
    if is_modified && !asks(rest) && !requests(rest) && !asks(before) {
        return (Stance::About, "the words before it describe them");
    }
    if group.has_honorific() {
        return if has_any(sentence_from(rest), HEARSAY) && !asks(sentence_from(rest)) {
            (Stance::Subject, "a name with an honorific opens a report")
        } else {
            (Stance::Called, "a name with an honorific stands apart")
        };
    }
    let next_item = rest.strip_prefix('、').and_then(|rest| rest.split_once('、')).map(|(item, _)| item);
    let is_in_a_list = is_common_word(group)
        && (next_item.is_some_and(is_a_noun)
            || (before.ends_with('、') && is_a_noun(clause_before) && !rest.is_empty() && !asks(rest)));
    if is_in_a_list || rest.starts_with('・') && !rest.starts_with("・・") {
        (Stance::About, "it is an item of a list")
    } else if follows_a_sentence || Script::ending(before) == Script::Gap {
        (Stance::Called, "a bare name stands apart")
    } else {
        (Stance::About, "a bare name ends a phrase")
    }
}

fn with_particle(group: &Group, sentence: &str) -> Reading {
    let before = group.before();
    let is_next = ends_with_any(before.trim_end_matches(['、', ' ']), TURN_OPENERS);
    let is_a_name = group.has_honorific() || !is_common_word(group);
    let without_also = sentence.replacen("にも", "に", 1);
    let hands_over = after_any(&without_also, HANDOVERS)
        .is_some_and(|rest| !has_any(rest, "した|おいて|てた|ったら") && !rest.starts_with("て"));
    if (hands_over && !sentence.starts_with("の番号") && !sentence.starts_with("の番組"))
        || (is_next && is_a_name && starts_with_any(sentence, "です|だよ|だね"))
    {
        return (Stance::Asked, "the floor is handed to them");
    }
    if has_any(sentence, HEARSAY) || has_any(sentence, ABSENCE) {
        return (Stance::About, "it is a report about them");
    }
    let is_question = asks(sentence);
    let Some(comment) = after_any(sentence, "は|も|って|こそ|なら|だけ|的には|てきには|としては")
    else {
        let is_about_them = has_any(sentence, "言って|言った|言う|いってた|のこと|の話|作った|知って|どう思");
        let asks_of_their_own = is_question
            && (starts_with_any(sentence, "ち|んち|とこ")
                || (starts_with_any(sentence, "の|が") && sentence.contains('は')));
        return if group.has_honorific() && asks_of_their_own && !is_about_them && starts_clause(before) {
            (Stance::Asked, "it asks about something of theirs")
        } else {
            (Stance::About, "a particle makes it part of the sentence")
        };
    };
    let is_for_them = is_question || requests(sentence);
    if group.has_honorific() {
        return match (is_for_them || comment.is_empty(), starts_with_any(sentence, "は|も|なら|こそ")) {
            (true, _) => (Stance::Asked, "a name with an honorific is the subject of a question or a request"),
            (false, true) => (Stance::Subject, "a name with an honorific is the subject"),
            (false, false) => (Stance::About, "it is a remark about them"),
        };
    }
    let is_personal = has_any(comment, PERSONAL_QUESTIONS)
        || is_one_of(comment, "?|どう")
        || (sentence.starts_with('も') && requests(sentence));
    if starts_clause(before)
        && !sentence.starts_with("って")
        && (is_for_them || comment.ends_with("思う"))
        && (is_personal || is_a_name)
    {
        (Stance::Asked, "a bare name is the subject of a question or a request")
    } else {
        (Stance::About, "a bare name is the subject of a statement")
    }
}

/// Another word follows with no particle, as in speech.
fn run_on(group: &Group, sentence: &str, is_word: bool) -> Reading {
    let before = group.before();
    if group.has_honorific() {
        return if has_any(sentence, ABSENCE) || has_any(sentence, HEARSAY) {
            (Stance::About, "it is a report about them")
        } else if starts_clause(before) {
            (Stance::Called, "a name with an honorific opens the sentence")
        } else if asks(sentence) || requests(sentence) {
            (Stance::Asked, "a name with an honorific comes before a question or a request")
        } else {
            (Stance::About, "it is in the middle of a statement")
        };
    }
    let own = Script::ending(group.spelt_name());
    let next = Script::starting(group.spelt_after());
    let is_longer_word = (!is_word
        && (own == next || next == Script::Hiragana)
        && !(own == Script::Kanji && starts_with_any(sentence, "今|明日|何|元気|教え")))
        || (starts_with_any(sentence, COMPOUNDS) && !sentence.starts_with("見て"));
    if is_longer_word {
        return (Stance::About, "it is part of a longer word");
    }
    let is_called = before_any(before, CALLS).is_some_and(starts_clause);
    let is_personal = starts_with_any(sentence, GREETINGS) || has_any(sentence, PERSONAL_QUESTIONS);
    let is_its_object = is_common_word(group)
        && starts_with_any(sentence, "食べ|買っ|取っ|とって|切っ|持っ|ちょうだい|ください|入れ|むい|咲|降|一つ|ひとつ");
    let wants_something = requests(sentence)
        || (asks(sentence) && (is_word || !is_common_word(group) || sentence.starts_with(['今', '明', '何'])));
    if !is_its_object && (is_called || (starts_clause(before) && (is_personal || wants_something))) {
        (Stance::Called, "a bare name opens a question, a request or a greeting")
    } else {
        (Stance::About, "a bare name is in the middle of a statement")
    }
}

fn is_common_word(group: &Group) -> bool {
    group.mentions.len() == 1 && (is_one_of(group.name(), COMMON_WORDS) || is_one_of(group.name(), "全員|みな|皆"))
}

fn requests(text: &str) -> bool {
    let mut clauses = sentence_from(text).split(|c| Script::of(c) == Script::Gap).filter(|clause| !clause.is_empty());
    clauses
        .next_back()
        .is_some_and(|clause| ends_with_any(clause.trim_end_matches('ー'), REQUESTS) && !clause.ends_with("だって"))
}

/// Whether a short stretch between commas looks like a thing, rather than something said.
fn is_a_noun(item: &str) -> bool {
    let is_said = [CALLS, OPENERS, GREETINGS, SENTENCE_ENDS, TURN_OPENERS].iter().any(|list| ends_with_any(item, list));
    (1..=5).contains(&item.chars().count())
        && !is_said
        && !item.ends_with(['は', 'い', 'た', 'ど', 'ら'])
        && !starts_with_any(item, "今|明日|昨日|これ|それ")
}

/// Whether only words that open a sentence stand between the last mark and the name.
fn starts_sentence(before: &str) -> bool {
    let mut clause =
        before.trim_end_matches(['、', ',', ' ']).rsplit(|c| Script::of(c) == Script::Gap).next().unwrap_or_default();
    while let Some(rest) =
        [CALLS, OPENERS, TURN_OPENERS].iter().filter_map(|list| after_any(clause, list)).min_by_key(|rest| rest.len())
    {
        clause = rest;
    }
    clause.is_empty()
}

fn starts_clause(before: &str) -> bool {
    Script::ending(before) == Script::Gap || starts_sentence(before) || ends_with_any(before, GREETINGS)
}
