use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_default;

/// What an agent is allowed in one conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CapabilityGrant {
    /// Without it the agent gets no turn, and can send only reactions and `leave`.
    pub can_speak: bool,
    /// Without it, events that target the agent are refused or withheld, and naming it gives it no turn.
    pub can_receive_directed_speech: bool,
    /// Without it the agent gets no `react`, and can send no `reaction`.
    pub can_perform_own_shell_reactions: bool,
    /// Without it, requests for the tools of the agent's job never reach it.
    pub can_use_own_business_tools: bool,
    /// Without it the agent cannot ask for the charter's tools, or have agents invited.
    pub can_access_host_tools: bool,
    /// How much of the talk the agent is told.
    pub transcript_visibility: TranscriptVisibility,
}

/// How much of the talk an agent is told, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum TranscriptVisibility {
    /// Only what is addressed to it.
    None,
    /// What is said while it is in the conversation.
    SinceJoin,
    /// Also what was said before it joined.
    Full,
}

/// The parts of a grant that a charter or an operator sets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct GrantChange {
    /// Sets [`CapabilityGrant::can_speak`], which is on by default.
    #[serde(alias = "can_speak", skip_serializing_if = "is_default")]
    pub can_speak: Option<bool>,
    /// Sets [`CapabilityGrant::can_receive_directed_speech`], which is on by default.
    #[serde(alias = "can_receive_directed_speech", skip_serializing_if = "is_default")]
    pub can_receive_directed_speech: Option<bool>,
    /// Sets [`CapabilityGrant::can_perform_own_shell_reactions`], which is on by default.
    #[serde(alias = "can_perform_own_shell_reactions", skip_serializing_if = "is_default")]
    pub can_perform_own_shell_reactions: Option<bool>,
    /// Sets [`CapabilityGrant::can_use_own_business_tools`], which is off by default.
    #[serde(alias = "can_use_own_business_tools", skip_serializing_if = "is_default")]
    pub can_use_own_business_tools: Option<bool>,
    /// Sets [`CapabilityGrant::can_access_host_tools`], which is off by default.
    #[serde(alias = "can_access_host_tools", skip_serializing_if = "is_default")]
    pub can_access_host_tools: Option<bool>,
    /// Sets [`CapabilityGrant::transcript_visibility`], which is `sinceJoin` by default.
    #[serde(alias = "transcript_visibility", skip_serializing_if = "is_default")]
    pub transcript_visibility: Option<TranscriptVisibility>,
}

impl GrantChange {
    /// Both changes, with `later` winning.
    pub fn then(self, later: &Self) -> Self {
        Self {
            can_speak: later.can_speak.or(self.can_speak),
            can_receive_directed_speech: later.can_receive_directed_speech.or(self.can_receive_directed_speech),
            can_perform_own_shell_reactions: later
                .can_perform_own_shell_reactions
                .or(self.can_perform_own_shell_reactions),
            can_use_own_business_tools: later.can_use_own_business_tools.or(self.can_use_own_business_tools),
            can_access_host_tools: later.can_access_host_tools.or(self.can_access_host_tools),
            transcript_visibility: later.transcript_visibility.or(self.transcript_visibility),
        }
    }
}

impl Default for CapabilityGrant {
    fn default() -> Self {
        Self {
            can_speak: true,
            can_receive_directed_speech: true,
            can_perform_own_shell_reactions: true,
            can_use_own_business_tools: false,
            can_access_host_tools: false,
            transcript_visibility: TranscriptVisibility::SinceJoin,
        }
    }
}

impl CapabilityGrant {
    /// With each part that `change` sets, whether that gives or takes away.
    pub fn changed_by(self, change: &GrantChange) -> Self {
        Self {
            can_speak: change.can_speak.unwrap_or(self.can_speak),
            can_receive_directed_speech: change.can_receive_directed_speech.unwrap_or(self.can_receive_directed_speech),
            can_perform_own_shell_reactions: change
                .can_perform_own_shell_reactions
                .unwrap_or(self.can_perform_own_shell_reactions),
            can_use_own_business_tools: change.can_use_own_business_tools.unwrap_or(self.can_use_own_business_tools),
            can_access_host_tools: change.can_access_host_tools.unwrap_or(self.can_access_host_tools),
            transcript_visibility: change.transcript_visibility.unwrap_or(self.transcript_visibility),
        }
    }

    /// Applies only the parts of `change` that take something away.
    pub fn narrowed_by(self, change: &GrantChange) -> Self {
        let other = self.changed_by(change);
        Self {
            can_speak: self.can_speak && other.can_speak,
            can_receive_directed_speech: self.can_receive_directed_speech && other.can_receive_directed_speech,
            can_perform_own_shell_reactions: self.can_perform_own_shell_reactions
                && other.can_perform_own_shell_reactions,
            can_use_own_business_tools: self.can_use_own_business_tools && other.can_use_own_business_tools,
            can_access_host_tools: self.can_access_host_tools && other.can_access_host_tools,
            transcript_visibility: self.transcript_visibility.min(other.transcript_visibility),
        }
    }
}
