use std::collections::HashSet;

use super::scene::Scene;
use super::symbol::Symbol;
use crate::{ActionKind, GameKind, Piece, Player, Rules, Square, State};

const GAMES: [GameKind; 2] = [GameKind::Bayonet, GameKind::Manevar];

fn after(game: GameKind, position: &str, actions: &str) -> State {
    let mut state = State::from_position(game, position).unwrap();
    actions.split_whitespace().for_each(|action| state.apply(action).unwrap());
    state
}

/// The squares that bear a symbol, by name.
fn bearing(state: &State, symbol: Symbol) -> Vec<String> {
    let Scene { height, marks, .. } = Scene::new(state);
    let marks = marks.iter().filter(|mark| mark.symbol == symbol);
    marks
        .map(|mark| {
            Square::new(((mark.x - 24) / 48) as u8, ((height - mark.y - 24) / 48) as u8).into()
        })
        .collect()
}

/// Random positions of both games, and of the smallest and the largest board.
fn samples() -> impl Iterator<Item = State> {
    let sized = |files, ranks| Rules::new(GameKind::Bayonet, [("files", files), ("ranks", ranks)]);
    let rules =
        GAMES.map(Rules::from).into_iter().chain([sized(4, 6), sized(11, 11)].map(Result::unwrap));
    rules.flat_map(|rules| {
        [0, 9, 40, 301, 5000].map(|actions| {
            let mut state = State::new(rules);
            state.play_randomly(actions, actions);
            state
        })
    })
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    let bayonet = "5S2/4S1sP/4s3/1S6/2sS3s/2f5/1s6/6S1 b move - 8 37";
    let manevar = "2nahhkhh1nq1/1q2h1h2a2b/p3p3p3p/1p1a2h2p3/2n4p2q2/4h1h1b2p1/4H1H6/2Q4P2N2/\
                   1P3H1PA2P1/P1BA2P3P2/2N1H2H3QB/1Q1A1HKHH1N2 w - 42";
    let pictures =
        [(GameKind::Bayonet, bayonet, "h4-e4"), (GameKind::Manevar, manevar, "c5xe7 i4:i7")];
    for (game, position, actions) in pictures {
        let path = format!("{}/docs/images/{game}.svg", env!("CARGO_MANIFEST_DIR"));
        let picture = after(game, position, actions).to_svg();
        if std::env::var_os("UPDATE_PICTURES").is_some() {
            std::fs::write(&path, &picture).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap();
        assert!(
            stored == picture,
            "{path} is stale: run UPDATE_PICTURES=1 cargo test --lib render"
        );
    }
}

#[test]
fn a_manevar_scene_shows_the_last_turn_and_the_combat() {
    let position = "6k6/13/13/4a8/13/2h1p8/2H10/4P2p5/13/13/7A5/6K6 w - 9";
    let state = after(GameKind::Manevar, position, "e5xe7 h2:h5");
    assert_eq!(bearing(&state, Symbol::Visited), ["h2", "e5", "h5", "e7"]);
    assert_eq!(bearing(&state, Symbol::Removed), ["h5"]);
    let arrow = |kind, down| bearing(&state, Symbol::Arrow { kind, right: 0, down });
    assert_eq!([arrow(ActionKind::Capture, -2), arrow(ActionKind::Shot, -3)], [["e5"], ["h2"]]);
    assert_eq!(bearing(&state, Symbol::Engaged), ["c6", "c7"]);
    let covered = ["d2", "e2", "f2", "j2", "k2", "l2", "h4", "h5", "h6"];
    assert_eq!(bearing(&state, Symbol::Covered(Player::White)), covered);
    assert!(bearing(&state, Symbol::Threatened).is_empty());

    let charged = "6k6/13/13/13/6N6/13/13/13/13/13/13/6K6 b - 9";
    assert_eq!(bearing(&after(GameKind::Manevar, charged, ""), Symbol::Threatened), ["g12"]);
}

#[test]
fn a_bayonet_scene_shows_wires_captures_and_the_clock() {
    let position = "1s6/2F5/8/8/2Ss1S2/8/3p4/4S3 w move 10 - 30";
    let state = after(GameKind::Bayonet, position, "f4-e4");
    assert_eq!(bearing(&state, Symbol::Removed), ["d4"]);
    assert_eq!(bearing(&state, Symbol::Dial), ["c7"]);
    assert_eq!(bearing(&state, Symbol::Character('9')), ["c7"]);
    assert_eq!(bearing(&state, Symbol::Wire { files: 8 }), ["a3", "a7"]);
}

#[test]
fn every_piece_and_every_coordinate_has_a_shape_of_its_own() {
    let types = GAMES.iter().flat_map(|game| game.profile().pieces);
    let pieces = types.map(|&kind| Symbol::Piece(Piece::new(Player::White, kind)));
    let mut seen = HashSet::new();
    for symbol in pieces.chain(('0'..='9').chain('a'..='m').map(Symbol::Character)) {
        let paths: Vec<_> = symbol.shapes().into_iter().map(|shape| shape.path).collect();
        assert!(paths.len() > usize::from(matches!(symbol, Symbol::Piece(_))));
        assert!(seen.insert(paths));
    }
}

#[test]
fn text_has_every_piece_with_or_without_colour() {
    for state in samples() {
        let (plain, coloured) = (state.to_text(false), state.to_text(true));
        let rows: Vec<Vec<_>> = plain
            .lines()
            .rev()
            .filter(|line| !line.contains('~'))
            .skip(1)
            .map(|line| line.split_whitespace().collect())
            .collect();
        for square in state.rules().size().squares() {
            let row = &rows[usize::from(square.rank)];
            let letter = state.piece_at(square).map_or('.', |piece| piece.letter);
            assert_eq!(row[0], (square.rank + 1).to_string());
            assert_eq!(row[usize::from(square.file) + 1], letter.to_string());
        }
        let uncoded = coloured
            .split('\x1b')
            .enumerate()
            .map(|(index, part)| if index == 0 { part } else { part.split_once('m').unwrap().1 });
        let bare = |text: &str| text.replace([' ', '~'], "");
        assert_eq!(bare(&uncoded.collect::<String>()), bare(&plain));
        assert!(coloured.contains('\x1b') && !plain.contains('\x1b'));
    }
}

#[test]
fn svg_names_each_piece_and_has_nothing_that_could_clash() {
    for state in samples() {
        let picture = state.to_svg();
        assert_eq!(picture.matches("<title>").count(), 1 + state.pieces().len());
        for banned in ["id=", "class=", "style", "<text", "href", "url(", "NaN"] {
            assert!(!picture.contains(banned), "{banned} in {state:?}");
        }
    }
}

#[test]
fn a_page_of_2000_actions_is_small() {
    let long = |seed| {
        let mut state = State::new(GameKind::Manevar);
        (state.play_randomly(seed, 2000) == 2000).then_some(state)
    };
    let page = (0..1000).find_map(long).unwrap().to_html("").unwrap();
    assert!(page.len() < 400_000, "{} bytes", page.len());
}

#[cfg(feature = "raster")]
#[test]
fn pixels_tell_the_sides_apart_by_lightness_alone() {
    for state in samples() {
        let crate::Image { width, height, pixels } = state.to_rgb();
        assert_eq!(
            [width, height],
            [state.rules().files(), state.rules().ranks()].map(|n| 48 * n + 48)
        );
        assert_eq!(pixels.len(), width * height * 3);
        for (square, piece) in state.pieces() {
            let (x, y) =
                (48 * usize::from(square.file) + 48, height - 48 * usize::from(square.rank) - 48);
            let rows = (y - 16..y + 16).map(|y| &pixels[3 * (y * width + x - 16)..][..3 * 32]);
            let mean =
                rows.flatten().map(|&value| usize::from(value)).sum::<usize>() / (3 * 32 * 32);
            assert_eq!(mean > 138, piece.player == Player::White, "{piece} on {square}: {mean}");
        }
    }
}
