//! Generating and applying actions allocates nothing.

use allocation_counter::measure;
use outflank::batch::{Batch, Options, Outputs};
use outflank::{GameKind, State};

#[test]
fn whole_games_allocate_nothing() {
    for &game in GameKind::ALL {
        let state = State::new(game);
        let counted =
            measure(|| (0..20).for_each(|seed| assert!(state.playout(seed, u64::MAX).actions > 0)));
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn a_game_in_a_batch_takes_at_most_512_bytes() {
    for &game in GameKind::ALL {
        let (mut options, mut actions) = (Options::default(), vec![0; 256]);
        options.threads = 1;
        let counted = measure(|| {
            let mut batch = Batch::new(game, actions.len(), options).unwrap();
            for _ in 0..1500 {
                batch.sample_actions(&mut actions).unwrap();
                batch.step(&actions, Outputs::default()).unwrap();
            }
        });
        assert!(counted.bytes_max <= 512 * 256, "{game}: {counted:?}");
    }
}
