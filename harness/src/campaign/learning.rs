//! What a campaign learns about a command as it goes.

use super::batch::Pace;

/// What the chunks up to some point have taught.
#[derive(Clone, Default)]
pub(super) struct Lessons {
    pub(super) pace: Pace,
}

/// What one chunk has to teach.
pub(super) struct Experience {
    pub(super) pace: Pace,
}

impl Lessons {
    pub(super) fn add(&mut self, experience: Experience) {
        self.pace = experience.pace;
    }
}
