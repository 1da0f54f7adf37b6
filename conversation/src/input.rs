use stackchan_protocol::{
    AgentId, Aside, Charter, ConversationEvent, Draft, EventId, EventKey, FromRoom, Heard, ParticipantId, PlayId,
    StackChanAgentCard, Text,
};

use crate::Audience;

/// Something that happened to a conversation.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Input {
    /// A connected agent asks for a place.
    Join {
        /// Who it is, and what it can do.
        card: Box<StackChanAgentCard>,
        /// Left out, the free seat that bears its id or name, if the charter has seats.
        seat: Option<String>,
    },
    /// An agent has connected. It resumes if it still holds a place here.
    Connected {
        /// As it is now, which may differ from the one that it joined with.
        card: Box<StackChanAgentCard>,
        /// It has started anew, so it cannot still be speaking.
        has_rebooted: bool,
    },
    /// An agent's connection has gone. It keeps its place for a while.
    Disconnected {
        /// Nothing happens if it is not online here.
        agent: AgentId,
    },
    /// The agent is no longer allowed at the venue.
    Removed {
        /// It loses its place at once.
        agent: AgentId,
    },
    /// The caller has checked that no recorded event of this agent has the draft's id.
    Draft {
        /// The author, which is sent the refusal if there is one.
        agent: AgentId,
        /// The event as the agent has written it, not yet vetted.
        draft: Box<Draft>,
    },
    /// The start of the line for a turn. The caller has checked that no recorded event of this agent has its id.
    Partial {
        /// The author, which is sent the refusal if there is one.
        agent: AgentId,
        /// All of the line that it has written so far.
        draft: Box<Draft>,
    },
    /// A shell has finished playing a line.
    Played {
        /// The owner of the shell, which need not be the line's speaker.
        agent: AgentId,
        /// As in the `play` that it answers.
        play_id: PlayId,
    },
    /// A shell is ready to play the line that it was told to prepare.
    Prepared {
        /// The owner of the shell.
        agent: AgentId,
        /// As in the `prepare` that it answers.
        prepare_id: PlayId,
    },
    /// The agent's microphone has picked up the start of a sentence.
    Hearing {
        /// The robot that listens, not the one who speaks.
        agent: AgentId,
    },
    /// The agent's microphone has picked up what a bystander said.
    Heard {
        /// The robot that listened, not the one who spoke.
        agent: AgentId,
        /// The words, which are empty if it was only noise.
        heard: Heard,
    },
    /// The agent asks for the next free turn.
    RaiseHand {
        /// An agent of this venue.
        agent: AgentId,
    },
    /// Those who attend through the venue's pages have changed.
    Stage {
        /// Who attends from now on.
        audience: Audience,
    },
    /// The stage has finished voicing a line.
    StagePlayed {
        /// As in the line's [`Cue::Begin`](crate::Cue::Begin).
        play_id: PlayId,
    },
    /// The operator has silenced the whole venue, or lifted that. It is not part of the snapshot.
    Silence {
        /// True cuts off what is sounding, too.
        on: bool,
    },
    /// News from the room, which the caller has not passed on before.
    Room {
        /// What the appservice has passed down.
        news: FromRoom,
        /// How old the news is, in milliseconds. With `None` it is unknown, and the news counts as history.
        age: Option<u64>,
    },
    /// Which venues the lane reaches. From now on, call [`Conversation::take_asides`](crate::Conversation::take_asides)
    /// after each input.
    Lane {
        /// The ids of their hosts.
        venues: Vec<ParticipantId>,
        /// How long a line takes to the farthest, while the lane carries the talk.
        delay_ms: Option<u64>,
    },
    /// It has come by the lane. The caller has checked that a private event is not in the record yet.
    Aside {
        /// The id of the sending venue's host.
        venue: ParticipantId,
        /// It names participants by this venue's ids.
        aside: Aside,
        /// How long it was on the way, in milliseconds.
        age: u64,
    },
    /// After a restart: one of [`Snapshot::unanswered`](crate::Snapshot::unanswered). It is answered if it is still fresh.
    Unanswered {
        /// From the record.
        line: Box<ConversationEvent>,
        /// How long ago it was said, in milliseconds.
        age: u64,
    },
    /// A person has edited a line, and the caller has corrected the record.
    Corrected {
        /// As the record has it now.
        line: Box<ConversationEvent>,
    },
    /// A voice message has got its words, and the caller has put them into the record.
    Transcribed {
        /// As the record has it now.
        line: Box<ConversationEvent>,
    },
    /// The venue has something to tell the people in the room.
    Tell {
        /// It is said in the charter's language, or else in the one that a person has last used.
        words: Text,
        /// The person's message that it is about, if any. Such replies are rationed.
        about: Option<EventId>,
    },
    /// The operator has done something at the venue that its record should tell.
    Deed {
        /// Their [`Text::code`] becomes the notice's `deed`.
        words: Text,
    },
    /// Whether nothing of the conversation may be heard or seen at the venue. It is not part of the snapshot.
    Private {
        /// It holds from the next line.
        on: bool,
    },
    /// Whether the venue can reach its appservice.
    Link {
        /// On true, the venue owes the room a sign of life.
        up: bool,
    },
    /// The venue's own charter has been edited. The caller has validated it.
    Charter {
        /// The whole charter, which replaces the old one.
        charter: Box<Charter>,
    },
    /// The operator has deleted this event.
    Delete {
        /// The event's sender and id.
        key: EventKey,
    },
    /// The line that set this topic has been deleted.
    ForgetTopic {
        /// Its exact title, which is taken out of the current topic and the recent decisions.
        topic: String,
    },
    /// The venue is leaving the room. No input follows.
    Close,
    /// Time has passed, or a shell has become free.
    Tick,
}
