//! The arguments that choose a game, its house rules and a position.

use std::time::Duration;

use clap::Args;

use super::exit::Result;
use crate::record::action_list;
use crate::{GameKind, Rules, State, text};

/// `--rule NAME=VALUE`
#[derive(Args)]
pub(super) struct HouseRules {
    /// Set a house rule, such as mate=off; may be repeated
    #[arg(long = "rule", short = 'r', value_name = "NAME=VALUE", value_delimiter = ',', value_parser = setting)]
    settings: Vec<(String, String)>,
}

impl HouseRules {
    pub fn settings(&self) -> &[(String, String)] {
        &self.settings
    }

    pub fn of(&self, game: GameKind) -> Result<Rules> {
        Ok(Rules::new(game, self.settings.iter().cloned())?)
    }
}

pub(super) fn setting(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as turn_limit=200")?;
    Ok((name.into(), value.into()))
}

/// `GAME --rule NAME=VALUE --position TEXT --after ACTIONS`
#[derive(Args)]
pub(super) struct Setup {
    /// bayonet or manevar
    pub game: GameKind,
    #[command(flatten)]
    pub house_rules: HouseRules,
    /// Start at this position instead of the usual one
    #[arg(long, short, value_name = "TEXT")]
    pub position: Option<String>,
    /// Play these actions first, such as "f4-f6 end"
    #[arg(long, short, value_name = "ACTIONS")]
    pub after: Vec<String>,
}

impl Setup {
    pub fn state(&self) -> Result<State> {
        let mut state = State::at(self.house_rules.of(self.game)?, self.position.as_deref())?;
        let lines = self.after.iter().flat_map(|actions| actions.lines());
        state.apply_all(lines.flat_map(action_list::split))?;
        Ok(state)
    }
}

/// For `value_parser`: a length of time in seconds, above 0 and at most a day.
pub(super) fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text::word(text).parse().ok().filter(|s: &f64| *s > 0.0 && *s <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("give seconds, above 0 and at most 86400")
}

/// For `value_parser`: a count from 1 up, which may be written `100_000` or `100,000`.
pub(super) fn count(text: &str) -> std::result::Result<u64, &'static str> {
    let word = text::word(text);
    let thousands = word.split(',').skip(1).all(|group| group.len() == 3);
    let count = text::number(&word.replace(['_', ','], "")).filter(|&count| count > 0 && thousands);
    count.ok_or("give a whole number from 1 up")
}
