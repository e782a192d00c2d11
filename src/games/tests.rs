//! Each fast path against the portable one.

use crate::base::out::Out;
use crate::base::rng::Rng;
use crate::board::cpu::{Cpu, Portable, with_cpu};
use crate::games::{Game, ID_BUFFER, PerGame, on_game};
use crate::{GameKind, Player, Rules};

/// A digest of all that depends on the CPU, over a few random games.
fn digest<G: Game>(game: &G, cpu: impl Cpu, observation_len: usize) -> u64 {
    let (mut rng, mut legal, mut buffer) = (Rng::new(1, 0), G::Legal::default(), ID_BUFFER);
    let (mut observation, mut digest, mut position) = (vec![7; observation_len], 0, game.start());
    game.generate(cpu, &position, &mut legal);
    for _ in 0..4000 {
        game.observe(cpu, &position, rng.pick(&Player::BOTH), &mut observation);
        let ids = game.list(cpu, &position, &legal, &mut buffer).iter().map(|&id| id.into());
        let bytes = observation.iter().map(|&byte| byte.into());
        digest = crate::base::rng::hash(ids.chain(bytes).chain([digest, G::hash(&position)]));
        let action = game.choose(cpu, &position, &legal, |count| rng.below(count));
        if game.play(cpu, &mut position, action, &mut legal).is_some() {
            position = game.start();
            game.generate(cpu, &position, &mut legal);
        }
    }
    digest
}

#[test]
fn streaming_writes_every_row_at_any_alignment() {
    for (offset, rows, row_len) in
        (0..70).flat_map(|o| [(o, 0, 99), (o, 1, 64), (o, 5, 131), (o, 3, 192)])
    {
        let expected: Vec<u8> =
            (0..rows * row_len).map(|i| (i / row_len * 7 + i % row_len) as u8).collect();
        let (mut fast, mut portable) =
            (vec![9; offset + expected.len() + 1], vec![9; expected.len()]);
        let writer = || {
            let mut rows = expected.chunks(row_len);
            move |row: &mut [u8]| row.copy_from_slice(rows.next().unwrap())
        };
        with_cpu!(|cpu| cpu.stream(
            Out::Init(&mut fast[offset..][..expected.len()]),
            row_len,
            writer()
        ));
        Portable.stream(Out::Init(&mut portable), row_len, writer());
        assert_eq!(
            (fast, &portable),
            ([&vec![9; offset], &expected[..], &[9]].concat(), &expected)
        );
    }
}

#[test]
fn the_fastest_path_agrees_with_the_portable_one() {
    let variants = [
        (GameKind::Bayonet, "{}"),
        (GameKind::Bayonet, r#"{"files": 11, "ranks": 11, "camp": 3}"#),
        (GameKind::Manevar, "{}"),
        (
            GameKind::Manevar,
            r#"{"charge": "engaged", "cavalry_path": "first", "arrows": "blocked"}"#,
        ),
    ];
    for (game, house_rules) in variants {
        let rules = Rules::from_json(game, house_rules).unwrap();
        on_game!(PerGame::new(&rules), |game| {
            let fastest = with_cpu!(|cpu| digest(&game, cpu, rules.observation_len()));
            assert_eq!(fastest, digest(&game, Portable, rules.observation_len()), "{rules}");
        });
    }
}
