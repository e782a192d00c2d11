//! House rules, agents' specs and the options of a tree search.

use super::{play_on, split_rules};
use crate::search::{Agent, Limits, Logits, TreeOptions, TreeResults, TreeSearch};
use crate::{Rules, State};

/// The most simulations of a tree search that is run.
const MAX_SIMULATIONS: u32 = 16;

/// A line of rules, then a text that is read as house rules in JSON, as an agent's spec and as the
/// options of a tree search.
pub fn house_rules(data: &[u8]) {
    let Some((rules, text)) = split_rules(data) else { return };
    let rules = Rules::from_json(rules.game(), text).unwrap_or(rules);
    assert_eq!(Rules::new(rules.game(), rules.house_rules()), Ok(rules));
    assert_eq!(Rules::new(rules.game(), rules.changed()), Ok(rules));
    let json = serde_json::to_string(&rules).unwrap();
    assert_eq!(serde_json::from_str::<Rules>(&json).unwrap(), rules);

    let state = State::new(rules);
    if let Ok(agent) = Agent::new(text, 0) {
        choose(agent, &state);
    } else if let Ok(options) = TreeOptions::from_json(text) {
        search(options, &state);
    }
    play_on(state);
}

pub(super) fn choose(agent: Agent, state: &State) {
    let limits = Limits { nodes: Some(4), ..Limits::default() };
    let again = Agent::from_json(&agent.to_json()).unwrap();
    let [choice, same] =
        [agent, again].map(|mut agent| agent.choose_until(state, limits, &mut || false).unwrap());
    assert_eq!(choice, same);
    assert!(state.legal_actions().contains(&choice.action));
}

fn search(options: TreeOptions, state: &State) {
    let rules = *state.rules();
    let options = TreeOptions { simulations: options.simulations.min(MAX_SIMULATIONS), ..options };
    let Ok(mut search) = TreeSearch::new(rules, 1, options) else { return };
    let json = serde_json::to_string(&options).unwrap();
    assert_eq!(TreeOptions::from_json(&json), Ok(options));

    search.begin_states(&[state]).unwrap();
    let logits: Vec<_> = (0..rules.max_legal_actions()).map(|at| (at % 7) as f32).collect();
    for value in [0.5, -1.0, 0.0].into_iter().cycle() {
        if search.pending() == 0 {
            break;
        }
        search.submit(Logits::Legal(&logits), &[value]).unwrap();
    }
    let (mut action, mut policy) = ([0], vec![0.0; rules.num_actions()]);
    let (actions, policies) = (Some(&mut action[..]), Some(&mut policy[..]));
    search.results(TreeResults { actions, policy: policies, ..TreeResults::default() }).unwrap();
    state.action_id(action[0]).unwrap();
    let total: f32 = state.legal_actions().iter().map(|&id| policy[usize::from(id)]).sum();
    assert!((total - 1.0).abs() < 1e-3, "the policy adds up to {total}");
}
