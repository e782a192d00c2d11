//! A batch plays as single states do, on every board and under every choice of house rules.

use outflank::batch::{Batch, Options, Outputs, Start};
use outflank::{Layout, Observations, State};

use crate::samples::{crowd, variants};

const GAMES: usize = 5;

#[test]
fn a_batch_follows_single_states_from_arbitrary_positions() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for rules in variants(rng) {
        let crowds = std::iter::repeat_with(|| crowd(rules, rng));
        let starts: Vec<_> = crowds.filter(|state| state.outcome().is_none()).take(GAMES).collect();
        let mut options = Options::default();
        options.start = Start::Positions(starts.iter().map(State::position).collect());
        let (mut batch, mut states) = (Batch::new(rules, GAMES, options).unwrap(), starts.clone());
        let mut observations = vec![0; GAMES * rules.observation_len()];
        let (mut masks, mut actions) = (vec![0; GAMES * rules.num_actions()], [0; GAMES]);
        for _ in 0..20 {
            let mut outputs = Outputs::default();
            outputs.observation = Some(Observations::U8(&mut observations, Layout::ChannelsFirst));
            outputs.action_mask = Some(&mut masks);
            batch.sample_actions(&mut actions).unwrap();
            batch.step(&actions, outputs).unwrap();
            for (index, state) in states.iter_mut().enumerate() {
                state.apply(actions[index]).unwrap();
                if state.outcome().is_some() {
                    assert_eq!(&batch.final_state(index).unwrap(), state);
                    *state = starts[index].clone();
                }
                assert_eq!(&batch.state(index).unwrap(), state);
            }
            assert!(observations == states.iter().flat_map(State::observation).collect::<Vec<_>>());
            assert!(masks == states.iter().flat_map(State::action_mask).collect::<Vec<_>>());
        }
    }
}
