//! House rules and positions to test on, most of them seeded and random.

use fastrand::Rng;
use outflank::{GameKind, RuleValues, Rules, Square, State};

/// Random house rules, the ends of each range among them.
pub fn rules(game: GameKind, rng: &mut Rng) -> Rules {
    rules_with(game, &[], rng)
}

fn rules_with(game: GameKind, fixed: &[(&'static str, String)], rng: &mut Rng) -> Rules {
    loop {
        let mut settings = fixed.to_vec();
        for rule in game.house_rules() {
            let value = match (rule.values, rng.u8(..6)) {
                _ if fixed.iter().any(|(name, _)| *name == rule.name) => continue,
                (RuleValues::Choices(choices), _) => rng.choice(choices).unwrap().to_string(),
                (RuleValues::Numbers(..), 0) => continue,
                (RuleValues::Numbers(min, _), 1) => min.to_string(),
                (RuleValues::Numbers(_, max), 2) => max.to_string(),
                (RuleValues::Numbers(min, max), _) => rng.u32(min..=max.min(30)).to_string(),
            };
            settings.push((rule.name, value));
        }
        if let Ok(rules) = Rules::new(game, settings) {
            return rules;
        }
    }
}

/// Bayonet on every size of board, and Manevar with every combination of its choices. The other
/// house rules are random.
pub fn variants(rng: &mut Rng) -> Vec<Rules> {
    let mut variants = Vec::new();
    for &game in GameKind::ALL {
        let mut combinations = vec![Vec::new()];
        for rule in game.house_rules() {
            let values: Vec<String> = match (game, rule.values) {
                (_, RuleValues::Numbers(min, max)) if ["files", "ranks"].contains(&rule.name) => {
                    (min..=max).map(|number| number.to_string()).collect()
                }
                (GameKind::Manevar, RuleValues::Choices(choices)) => {
                    choices.iter().map(ToString::to_string).collect()
                }
                _ => continue,
            };
            let extend = |known: Vec<_>| {
                values.iter().map(move |value| [&known[..], &[(rule.name, value.clone())]].concat())
            };
            combinations = combinations.into_iter().flat_map(extend).collect();
        }
        variants.extend(combinations.iter().map(|fixed| rules_with(game, fixed, rng)));
    }
    variants
}

/// Every square of the board, by rank and then file.
pub fn squares(rules: &Rules) -> Vec<Square> {
    let (files, ranks) = (rules.files() as u8, rules.ranks() as u8);
    (0..ranks).flat_map(|rank| (0..files).map(move |file| Square::new(file, rank))).collect()
}

/// The board field for some letters on their squares.
pub fn board_text(rules: &Rules, pieces: &[(Square, char)]) -> String {
    let mut rows = vec![vec!['.'; rules.files()]; rules.ranks()];
    for &(square, letter) in pieces {
        rows[usize::from(square.rank)][usize::from(square.file)] = letter;
    }
    let run =
        |run: &[char]| if run[0] == '.' { run.len().to_string() } else { run.iter().collect() };
    let row = |row: &Vec<char>| row.chunk_by(|a, b| a == b).map(run).collect::<String>();
    rows.iter().rev().map(row).collect::<Vec<_>>().join("/")
}

/// A position from house rules such as `mate=off`, pieces such as `Ka1 km12`, and the other fields.
fn set_up(game: GameKind, house_rules: &str, pieces: &str, fields: &str) -> State {
    let house_rules = house_rules.split_whitespace().map(|rule| rule.split_once('=').unwrap());
    let rules = Rules::new(game, house_rules).unwrap();
    let piece = |text: &str| (text[1..].parse().unwrap(), text.chars().next().unwrap());
    let board = board_text(&rules, &pieces.split_whitespace().map(piece).collect::<Vec<_>>());
    State::from_position(rules, &format!("{board} {fields}")).unwrap()
}

pub fn bayonet(house_rules: &str, pieces: &str, fields: &str) -> State {
    set_up(GameKind::Bayonet, house_rules, pieces, fields)
}

pub fn manevar(house_rules: &str, pieces: &str, fields: &str) -> State {
    set_up(GameKind::Manevar, house_rules, pieces, fields)
}

/// Some of each army, thrown together in a part of the board so that they meet.
fn scatter(rules: &Rules, rng: &mut Rng) -> Vec<(Square, char)> {
    let (files, ranks) = (rules.files() as u8, rules.ranks() as u8);
    let (width, height) = (rng.u8(4..=files), rng.u8(4..=ranks));
    let (left, bottom) = (rng.u8(..=files - width), rng.u8(..=ranks - height));
    let mut pieces: Vec<(Square, char)> = Vec::new();
    for colour in [str::to_uppercase, str::to_lowercase] {
        let army = match rules.game() {
            GameKind::Bayonet => rng.choice(["PSSSSSS", "FSSSSSS"]).unwrap(),
            _ => "KHHHHHHHHHPPPPPPPPPPPNNNNQQQQAAAABBBB",
        };
        let share = rng.f32();
        for (index, letter) in colour(army).chars().enumerate() {
            let square = Square::new(left + rng.u8(..width), bottom + rng.u8(..height));
            let present = rng.f32() < if index == 0 { 0.97 } else { share };
            if present && pieces.iter().all(|piece| piece.0 != square) {
                pieces.push((square, letter));
            }
        }
    }
    pieces
}

/// The text of a position at any point of a turn, with no regard for whether play could reach it.
fn arbitrary_position(rules: &Rules, rng: &mut Rng) -> String {
    let pieces = scatter(rules, rng);
    let middle = if rules.game() == GameKind::Bayonet {
        let [white, black] = ['F', 'f'].map(|freed| match rng.u8(..8) {
            moves if pieces.iter().any(|piece| piece.1 == freed) => moves.to_string(),
            0 => "x".into(),
            _ => "-".into(),
        });
        format!("{} {white} {black}", rng.choice(["move", "after"]).unwrap())
    } else {
        let [a, b] = [(); 2].map(|()| rng.choice(&pieces).map_or(Square::new(0, 0), |p| p.0));
        match rng.u8(..8) {
            0 => "captured".into(),
            1 => format!("moved:{a}"),
            2 => format!("moved:{a},{b}"),
            3 | 4 => format!("owes:{a}"),
            _ => "-".into(),
        }
    };
    let turns = match rng.u8(..16) {
        0 => u32::MAX - rng.u32(..3),
        1 => rng.u32(..) >> rng.u8(..32),
        2 => 1_000_000 - rng.u32(..3),
        _ => 0,
    };
    format!("{} {} {middle} {turns}", board_text(rules, &pieces), rng.choice(["w", "b"]).unwrap())
}

/// An arbitrary position that is accepted.
pub fn crowd(rules: Rules, rng: &mut Rng) -> State {
    loop {
        if let Ok(state) = State::from_position(rules, &arbitrary_position(&rules, rng)) {
            return state;
        }
    }
}

/// A legal action. Attacks are where the rules are intricate, so they are favoured.
fn action(state: &State, rng: &mut Rng) -> Option<u16> {
    let mut draw = || rng.choice(state.legal_actions()).copied();
    let is_attack = |&id: &u16| !state.explain(id).unwrap().removed.is_empty();
    std::iter::from_fn(&mut draw).take(6).find(is_attack).or_else(draw)
}

/// Shows `visit` the states of a short game, from the start or from a crowd.
fn walk(rules: Rules, rng: &mut Rng, visit: &mut impl FnMut(&State, &mut Rng)) {
    let mut state = if rng.u8(..8) == 0 { State::new(rules) } else { crowd(rules, rng) };
    for _ in 0..20 {
        visit(&state, rng);
        let Some(action) = action(&state, rng) else { break };
        state.apply(action).unwrap();
    }
}

/// Shows `visit` the states of `games` short games of each kind, under random house rules.
pub fn each_state(seed: u64, games: usize, mut visit: impl FnMut(&State, &mut Rng)) {
    let rng = &mut Rng::with_seed(seed);
    for game in GameKind::ALL.repeat(games) {
        walk(rules(game, rng), rng, &mut visit);
    }
}

/// Shows `visit` the states of a short game under each of the [`variants`].
pub fn in_each_variant(seed: u64, mut visit: impl FnMut(&State, &mut Rng)) {
    let rng = &mut Rng::with_seed(seed);
    for rules in variants(rng) {
        walk(rules, rng, &mut visit);
    }
}
