//! Whom a line is addressed to.

use stackchan_protocol::{ConversationEvent, ParticipantId};

use crate::{Conversation, roster::Member};

impl Conversation {
    /// The line's targets, or else the agents whose names it has after an `@` or at its start.
    pub(crate) fn addressees_of(&self, line: &ConversationEvent) -> Vec<ParticipantId> {
        let can_be_addressed = |member: &&Member| {
            member.id != line.sender.id && (!member.is_local() || self.grant_of(member).can_receive_directed_speech)
        };
        let members = self.roster.iter().filter(can_be_addressed);
        if !line.targets.is_empty() {
            let targets = line.targets.iter().filter(|target| members.clone().any(|member| member.id == target.id));
            return targets.map(|target| target.id.clone()).collect();
        }
        let text = line.text().unwrap_or_default().to_lowercase();
        let mut places = vec![text.trim_start()];
        places.extend(text.split(['@', '＠']).skip(1));
        let named_at = |place: &str| {
            let name_length = |member: &Member| {
                let names = member.card.aliases.iter().chain([&member.card.display_name]);
                names.filter(|name| place.starts_with(&name.to_lowercase())).map(String::len).max()
            };
            members.clone().filter_map(|member| Some((name_length(member)?, member))).max_by_key(|(length, _)| *length)
        };
        places.into_iter().filter_map(named_at).map(|(_, member)| member.id.clone()).collect()
    }
}
