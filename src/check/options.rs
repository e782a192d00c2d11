//! What to run, and how.

use std::path::PathBuf;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text;
use crate::games::{GameKind, Rules};

/// Where checks are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A file, or a directory to search for files.
    Path(PathBuf),
    /// What a `.json` file would hold.
    Json {
        /// What stands for the file's path in a report.
        name: String,
        /// The JSON.
        text: String,
    },
}

/// How checks are run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether a warning fails its check.
    pub strict: bool,
    /// If there are any, a check runs only if its name or its file's contains one of these, in any
    /// letter case. The number of a rule selects the checks that cite it.
    pub keywords: Vec<String>,
    /// Names and values that prevail over the checks' own, in the games that have those house rules.
    /// The report then tells which checks change.
    pub house_rules: Vec<(String, String)>,
    /// Whether the report tells which rules and refusals no check has reached.
    pub coverage: bool,
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        let invalid = |why| Error::new(ErrorKind::InvalidRules, why);
        let mut known: Vec<_> = GameKind::ALL.iter().flat_map(|game| game.house_rules()).collect();
        known.sort_by_key(|rule| rule.name);
        known.dedup_by_key(|rule| rule.name);
        let (names, mut given) = (Vec::from_iter(known.iter().map(|rule| rule.name)), Vec::new());
        for (name, value) in &self.house_rules {
            let index = text::find("house rule", name, &names).map_err(invalid)?;
            known[index].read(value).map_err(invalid)?;
            if given.contains(&index) {
                return Err(invalid(format!("the house rule {} is given twice", names[index])));
            }
            given.push(index);
        }
        match self.keywords.iter().any(|keyword| keyword.trim().is_empty()) {
            true => Err(Error::argument("a keyword is empty")),
            false => Ok(()),
        }
    }

    pub(super) fn house_rules_of(&self, game: GameKind) -> impl Iterator<Item = &(String, String)> {
        self.house_rules.iter().filter(move |(name, _)| Rules::is_house_rule(game, name))
    }

    /// The keywords that select a check.
    pub(super) fn selecting(
        &self,
        file: &str,
        name: Option<&str>,
        cites: &[String],
    ) -> Vec<&String> {
        let matches = |keyword: &&String| {
            let keyword = keyword.trim().to_lowercase();
            let is_it = |rule: &String| rule.to_lowercase() == keyword;
            if GameKind::ALL.iter().flat_map(|game| game.rule_numbers()).any(|rule| is_it(&rule)) {
                return cites.iter().any(is_it);
            }
            name.into_iter().chain([file]).any(|text| text.to_lowercase().contains(&keyword))
        };
        self.keywords.iter().filter(matches).collect()
    }
}
