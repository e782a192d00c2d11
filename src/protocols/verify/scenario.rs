//! A difference as a check in TOML. It states what the rules say, so `outflank check` passes it.

use serde_json::json;

use super::trial::{Finding, Wrong};
use crate::check::draft::Draft;
use crate::{Outcome, Player, State};

pub(crate) fn write(finding: &Finding) -> String {
    let Finding { trial, state, wrong, rule, why } = finding;
    // JSON's strings, numbers and lists are TOML's too.
    let mut lines = vec![
        format!("# {why}"),
        "[[check]]".into(),
        format!("name = {}", json!(format!("the engine {}", finding.complaint()))),
        format!("cites = {}", json!(rule)),
        format!("game = {}", json!(trial.rules.game())),
    ];
    let rules: Vec<_> =
        trial.rules.changed().map(|(name, value)| format!("{name} = {}", json!(value))).collect();
    lines.extend((!rules.is_empty()).then(|| format!("rules = {{ {} }}", rules.join(", "))));
    if let Some(Ok(start)) =
        trial.start.as_ref().map(|start| State::from_position(trial.rules, start))
    {
        lines.push(format!("diagram = '''\n{}\n'''", start.to_text(false)));
        for ((name, value), usual) in
            Draft::of(&start).fields.into_iter().zip(Draft::new(trial.rules).fields)
        {
            let shown = match value.parse::<u32>() {
                _ if name == "player" => json!(start.player()),
                Ok(number) => json!(number),
                Err(_) => json!(value),
            };
            lines.extend((value != usual.1).then(|| format!("{name} = {shown}")));
        }
    }
    lines.extend(
        (!trial.actions.is_empty()).then(|| format!("play = {}", json!(trial.actions.join(" ")))),
    );
    lines.push(match (wrong, state.outcome()) {
        (Wrong::Omits(action), _) => format!("allowed = {{ {} = {} }}", json!(action), json!(rule)),
        (Wrong::Allows(action), _) => {
            format!("illegal = {{ {} = {} }}", json!(action), json!(rule))
        }
        (Wrong::Outcome(_), None) => r#"outcome = "unfinished""#.into(),
        (Wrong::Outcome(_), Some(Outcome { winner, reason })) => {
            let winner = winner.map_or("none", Player::name);
            format!(r#"outcome = {{ winner = "{winner}", reason = "{reason}" }}"#)
        }
        (Wrong::Position(_) | Wrong::Refuses(_), _) => {
            format!("next = {}", json!(state.position()))
        }
    });
    lines.join("\n") + "\n"
}
