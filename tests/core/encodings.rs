//! `docs/encodings.md`, held against the code.

use outflank::{GameKind, Rules, State};

const PAGE: &str = include_str!("../../docs/encodings.md");

#[test]
fn the_manual_lists_every_plane() {
    let planes = GameKind::ALL.iter().flat_map(|game| game.planes().iter().enumerate());
    let expected: Vec<_> =
        planes.map(|(index, plane)| format!("| {index} | `{}` |", plane.name)).collect();
    let mut rest = PAGE;
    for row in expected {
        rest = rest.split_once(&row).unwrap_or_else(|| panic!("no row {row}")).1;
    }
}

#[test]
fn ids_are_laid_out_as_the_manual_says() {
    let bayonet =
        [(0, "d4-d5"), (3, "d4-d8"), (7, "d4-e4"), (16, "d4-d1"), (22, "d4-b4"), (28, "@d4")];
    let manevar = [
        (7, "d4-d12"),
        (8, "d4-e4"),
        (16, "d4-d3"),
        (26, "d4-a4"),
        (39, "d4-l12"),
        (43, "d4-e3"),
        (54, "d4-c3"),
        (66, "d4-b6"),
        (76, "d4-c6"),
        (77, "d4-e6"),
        (78, "d4-c7"),
        (80, "d4-f5"),
        (87, "d4-c1"),
        (91, "d4-a5"),
        (92, "sac@d4"),
    ];
    for (game, planes) in [(GameKind::Bayonet, &bayonet[..]), (GameKind::Manevar, &manevar)] {
        let (state, [count, ranks, files]) =
            (State::new(game), Rules::standard(game).action_shape());
        let named = |plane, rank, file| {
            state.action(((plane * ranks + rank) * files + file) as u16).unwrap().to_string()
        };
        planes
            .iter()
            .for_each(|&(plane, action)| assert_eq!(named(plane, 3, 3).replace('x', "-"), action));
        assert_eq!(named(count - 1, 0, 0), "end");
    }
    assert_eq!(State::new(GameKind::Bayonet).action(29 * 64 + 1).unwrap().to_string(), "free");
}
