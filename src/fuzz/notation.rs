//! Positions and actions as text.

use super::{play_on, split_rules};
use crate::record::action_list;
use crate::{ErrorKind, State};

/// A line of rules, then a position.
pub fn position(data: &[u8]) {
    let Some((rules, text)) = split_rules(data) else { return };
    match State::from_position(rules, text) {
        Ok(state) => {
            let mirrored = state.mirrored();
            assert_eq!(mirrored.outcome(), state.outcome());
            assert_eq!(mirrored.legal_actions().len(), state.legal_actions().len());
            play_on(state);
        }
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::InvalidPosition | ErrorKind::Limit));
        }
    }
}

/// A line of rules, a line with a position or with anything else for the usual start, then lines
/// that are each tried as one action and as a typed list.
pub fn action(data: &[u8]) {
    let Some((rules, text)) = split_rules(data) else { return };
    let mut lines = text.lines();
    let start = State::from_position(rules, lines.next().unwrap_or_default());
    let mut state = start.unwrap_or_else(|_| State::new(rules));
    for line in lines {
        let actions: Vec<_> = action_list::split(line).collect();
        let named: Vec<_> = actions.iter().flat_map(|action| state.action(action)).collect();
        let named: Vec<_> = named.iter().map(ToString::to_string).collect();
        assert_eq!(action_list::split(&named.join(" ")).collect::<Vec<_>>(), named);
        attempt(&mut state.clone(), line);
        actions.iter().for_each(|action| attempt(&mut state, action));
    }
}

/// The generator and the rule book agree, and a refusal changes nothing.
fn attempt(state: &mut State, action: &str) {
    let (before, explanation) = (state.clone(), state.explain(action));
    match (state.apply(action), explanation) {
        (Ok(()), Ok(explanation)) => {
            assert!(explanation.legal, "{explanation}");
            let id = before.action_id(&explanation.action.unwrap().to_string());
            assert_eq!(id.as_ref().ok(), state.history().last());
            return;
        }
        (Err(error), Ok(explanation)) => {
            assert!(!explanation.legal, "{explanation}");
            assert_eq!(error.kind(), ErrorKind::IllegalAction);
            assert_eq!(error.rule(), Some(explanation.rule));
        }
        (applied, Err(unreadable)) => assert_eq!(applied, Err(unreadable)),
    }
    assert_eq!((&*state, state.history()), (&before, before.history()));
}
