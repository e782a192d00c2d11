//! The arrays that a tree search reads and writes.

use crate::base::error::{Error, Result};
use crate::base::out::Out;
use crate::batch::rows::row_buffers;
use crate::games::Rules;
use crate::packed::tree::Finding;

/// A network's logits, with a row for each leaf. Negative infinity rules an action out.
#[derive(Clone, Copy, Debug)]
pub enum Logits<'a> {
    /// Rows of [`Rules::num_actions`], by id. The entries of illegal actions are not read.
    Dense(&'a [f32]),
    /// Rows of [`Rules::max_legal_actions`], in the order of the leaf's legal actions. The rest of
    /// a row is not read.
    Legal(&'a [f32]),
}

impl Logits<'_> {
    pub(super) fn check(self, rules: &Rules, rows: usize) -> Result<()> {
        let (Self::Dense(values) | Self::Legal(values)) = self;
        Error::check_len("logits", values.len(), rows.saturating_mul(self.width(rules)))
    }

    fn width(self, rules: &Rules) -> usize {
        match self {
            Self::Dense(_) => rules.num_actions(),
            Self::Legal(_) => rules.max_legal_actions(),
        }
    }

    /// In one row, the logit of the `k`th legal action, given `k` and its id.
    pub(super) fn row(self, rules: &Rules, row: usize) -> impl Fn(usize, u16) -> f32 {
        let (Self::Dense(values) | Self::Legal(values)) = self;
        let (width, by_id) = (self.width(rules), matches!(self, Self::Dense(_)));
        let row = &values[row * width..][..width];
        move |at, id| row[if by_id { id.into() } else { at }]
    }
}

row_buffers! {
    /// The caller's buffers for the results of a search, each with a row for every tree. What is
    /// `None` is not written.
    pub struct TreeResults<'a> => ResultRows, ResultWidths, |rules| {
        /// The action to play.
        actions: &'a mut [i32] => Out<'a, i32> = 1,
        /// The root's mean value, for its side to act.
        values: &'a mut [f32] => Out<'a, f32> = 1,
        /// Rows of [`Rules::num_actions`]: the policy to train toward, by id.
        policy: &'a mut [f32] => Out<'a, f32> = rules.num_actions(),
        /// Rows of [`Rules::max_legal_actions`]: the root's legal ids, ascending, and then -1.
        legal_actions: &'a mut [i16] => Out<'a, i16> = rules.max_legal_actions(),
        /// The policy in the order of `legal_actions`, and then 0.
        legal_policy: &'a mut [f32] => Out<'a, f32> = rules.max_legal_actions(),
        /// The visits, those of a reused tree included, in the order of `legal_actions`, and then 0.
        legal_visits: &'a mut [i32] => Out<'a, i32> = rules.max_legal_actions(),
        /// Each action's mean value for the side to act, in the order of `legal_actions`, and then 0. For
        /// one without visits, what the search took it to be worth.
        legal_q: &'a mut [f32] => Out<'a, f32> = rules.max_legal_actions(),
    }
}

impl ResultRows<'_> {
    /// Fills the buffers of one row.
    pub(super) fn write(
        self,
        action: u16,
        value: f32,
        findings: impl Iterator<Item = Finding> + Clone,
    ) {
        fn padded<T: Copy + Default>(
            row: Option<Out<'_, T>>,
            items: impl Iterator<Item = T>,
            padding: T,
        ) {
            let slots = row.into_iter().flat_map(|row| row.fill(padding));
            slots.zip(items).for_each(|(slot, item)| *slot = item);
        }
        self.actions.map(|row| row.fill(action.into()));
        self.values.map(|row| row.fill(value));
        if let Some(row) = self.policy.map(|row| row.fill(0.0)) {
            findings.clone().for_each(|found| row[usize::from(found.id)] = found.policy);
        }
        padded(self.legal_actions, findings.clone().map(|found| found.id as i16), -1);
        padded(self.legal_policy, findings.clone().map(|found| found.policy), 0.0);
        padded(self.legal_visits, findings.clone().map(|found| found.visits), 0);
        padded(self.legal_q, findings.map(|found| found.q), 0.0);
    }
}
