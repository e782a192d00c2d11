//! Seeded random house rules and positions.

use fastrand::Rng;
use outflank::{GameKind, RuleValues, Rules, State};

pub fn rules(game: GameKind, rng: &mut Rng) -> Rules {
    loop {
        let mut settings = Vec::new();
        for rule in game.house_rules() {
            let value = match rule.values {
                _ if rng.u8(..3) == 0 => continue,
                RuleValues::Numbers(min, max) => rng.u32(min..=max.min(60)).to_string(),
                RuleValues::Choices(choices) => rng.choice(choices).unwrap().to_string(),
            };
            settings.push((rule.name, value));
        }
        if let Ok(rules) = Rules::new(game, settings) {
            return rules;
        }
    }
}

/// The board field for rows of letters and dots, the last rank first.
fn board_text(rows: &[Vec<char>]) -> String {
    let run =
        |run: &[char]| if run[0] == '.' { run.len().to_string() } else { run.iter().collect() };
    let rows = rows.iter().map(|row| row.chunk_by(|a, b| a == b).map(run).collect::<String>());
    rows.collect::<Vec<_>>().join("/")
}

/// An accepted position with the pieces thrown together in a part of the board, so that they meet.
pub fn crowd(rules: Rules, rng: &mut Rng) -> State {
    let army = match rules.game() {
        GameKind::Bayonet => "PSSSSSS",
        _ => "KHHHHHHHHHPPPPPPPPPPPNNNNQQQQAAAABBBB",
    };
    loop {
        let (files, ranks) = (rng.usize(4..=rules.files()), rng.usize(4..=rules.ranks()));
        let (left, top) =
            (rng.usize(..=rules.files() - files), rng.usize(..=rules.ranks() - ranks));
        let mut rows = vec![vec!['.'; rules.files()]; rules.ranks()];
        let mut clocks = Vec::new();
        for army in [army.to_string(), army.to_lowercase()] {
            let (share, freed) = (rng.f32(), rules.game() == GameKind::Bayonet && rng.bool());
            for (index, mut letter) in army.chars().enumerate() {
                if index == 0 && freed {
                    letter = if letter == 'P' { 'F' } else { 'f' };
                }
                let square = &mut rows[top + rng.usize(..ranks)][left + rng.usize(..files)];
                if *square == '.' && (index == 0 || rng.f32() < share) {
                    *square = letter;
                }
            }
            clocks.push(if freed { rng.u8(..6).to_string() } else { "-".into() });
        }
        let middle = match rules.game() {
            GameKind::Bayonet => format!("move {}", clocks.join(" ")),
            _ => "-".into(),
        };
        let position =
            format!("{} {} {middle} 0", board_text(&rows), rng.choice(["w", "b"]).unwrap());
        if let Ok(state) = State::from_position(rules, &position) {
            return state;
        }
    }
}

/// Shows `visit` the states of `games` short games of each kind, from the start and from crowds.
pub fn each_state(seed: u64, games: usize, mut visit: impl FnMut(&State, &mut Rng)) {
    let rng = &mut Rng::with_seed(seed);
    for (index, &game) in
        (0..games).flat_map(|index| GameKind::ALL.iter().map(move |game| (index, game)))
    {
        let rules = rules(game, rng);
        let mut state = if index % 8 == 0 { State::new(rules) } else { crowd(rules, rng) };
        for _ in 0..20 {
            visit(&state, rng);
            // Attacks are where the rules are intricate, so they get half of the play.
            let legal = state.legal_actions().to_vec();
            let attacks =
                legal.iter().filter(|&&id| !state.explain(id).unwrap().removed.is_empty());
            let attacks: Vec<_> = attacks.copied().collect();
            let pool = if attacks.is_empty() || rng.bool() { legal } else { attacks };
            let Some(action) = rng.choice(pool) else { break };
            state.apply(action).unwrap();
        }
    }
}
