//! Where a game has two ways to an answer, each against the other.

use crate::base::out::Out;
use crate::base::rng::Rng;
use crate::board::cpu::{Cpu, Portable, with_cpu};
use crate::games::{FullGame, Game, ID_BUFFER, PerGame, on_game};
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

fn variants() -> [Rules; 5] {
    [
        (GameKind::Bayonet, "{}"),
        (GameKind::Bayonet, r#"{"files": 11, "ranks": 11, "camp": 3}"#),
        (GameKind::Bayonet, r#"{"files": 5, "ranks": 7, "captive": "expendable"}"#),
        (GameKind::Manevar, "{}"),
        (
            GameKind::Manevar,
            r#"{"charge": "engaged", "cavalry_path": "first", "arrows": "blocked"}"#,
        ),
    ]
    .map(|(game, house_rules)| Rules::from_json(game, house_rules).unwrap())
}

#[test]
fn the_fastest_path_agrees_with_the_portable_one() {
    for rules in variants() {
        on_game!(PerGame::new(&rules), |game| {
            let fastest = with_cpu!(|cpu| digest(&game, cpu, rules.observation_len()));
            assert_eq!(fastest, digest(&game, Portable, rules.observation_len()), "{rules}");
        });
    }
}

/// Every seventh position of a few random games.
fn each_position<G: Game>(game: &G, mut visit: impl FnMut(&G::Position, &G::Legal, &mut Rng)) {
    let (mut rng, mut legal, mut position) = (Rng::new(2, 0), G::Legal::default(), game.start());
    game.generate(Portable, &position, &mut legal);
    for step in 0..3500 {
        if step % 7 == 0 {
            visit(&position, &legal, &mut rng);
        }
        let action = game.choose(Portable, &position, &legal, |count| rng.below(count));
        if game.play(Portable, &mut position, action, &mut legal).is_some() {
            position = game.start();
            game.generate(Portable, &position, &mut legal);
        }
    }
}

#[test]
fn a_kernel_lists_and_observes_as_the_host_does() {
    fn compare<G: FullGame>(game: &G, observation_len: usize) {
        each_position(game, |position, legal, rng| {
            let (mut ids, mut buffer) = (Vec::new(), ID_BUFFER);
            game.each_id(position, legal, |id| ids.push(id));
            assert_eq!(ids, game.list(Portable, position, legal, &mut buffer));
            assert_eq!(G::is_setting_up(position), game.write(position).contains("place"));

            let (viewer, mut planes) = (rng.pick(&Player::BOTH), vec![7; observation_len]);
            game.observe(Portable, position, viewer, &mut planes);
            let (view, size) = (game.view(Portable, position, viewer), game.size());
            for (cell, square) in size.squares().enumerate() {
                let mut expected = planes[cell..].iter().copied().step_by(size.cells());
                game.observe_square(&view, square, |value| {
                    assert_eq!(Some(value), expected.next())
                });
                assert_eq!(expected.next(), None);
            }
        });
    }
    for rules in variants() {
        on_game!(PerGame::new(&rules), |game| compare(&game, rules.observation_len()));
    }
}

#[test]
fn forged_words_are_accepted_exactly_if_their_text_is() {
    fn forge<G: FullGame>(game: &G) {
        let (mut scratch, mut verdicts) = (G::Legal::default(), [0; 2]);
        each_position(game, |position, _, rng| {
            for _ in 0..24 {
                // The low half of the first word has all but the pieces and the turns.
                let (mut words, bit) = (G::pack(position), rng.below(64 * G::WORDS));
                let (stage, square) = (rng.below(5) as u64, rng.below(192) as u64);
                let other = rng.pick(&[0, square]);
                match rng.below(3) {
                    0 => words[bit / 64] ^= 1 << (bit % 64),
                    1 => words[0] ^= 1 << (bit % 32),
                    _ => {
                        words[0] = words[0] & !0xffff_ff00 | stage << 8 | square << 16 | other << 24
                    }
                }
                let (forged, mut is_sound) = (game.unpack(&words), true);
                if G::pack(&forged) == words {
                    let fault = &mut |_: std::fmt::Arguments<'_>| is_sound = false;
                    game.check(Portable, &forged, &mut scratch, fault);
                    let text = game.write(&forged);
                    assert_eq!(is_sound, game.read(&text).ok() == Some(forged), "{text}");
                    verdicts[usize::from(is_sound)] += 1;
                }
            }
        });
        assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
    }
    for rules in variants() {
        on_game!(PerGame::new(&rules), |game| forge(&game));
    }
}
