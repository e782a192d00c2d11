//! The loop of `playout.c` in Rust, on the same games: the yardstick for the C and C# bindings.
//! Usage: `state [SECONDS]`

use std::time::Instant;

use outflank::{GameKind, Result, Rules, State};

const RUNS: u32 = 5;

fn steps_per_second(rules: Rules, seconds: f64) -> Result<f64> {
    let (mut random, mut steps, start) = (1_u64, 0_u64, Instant::now());
    while start.elapsed().as_secs_f64() < seconds {
        let mut state = State::new(rules);
        while let legal @ [_, ..] = state.legal_actions() {
            random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            state.apply(legal[(((random >> 32) * legal.len() as u64) >> 32) as usize])?;
            steps += 1;
        }
    }
    Ok(steps as f64 / start.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let seconds = std::env::args().nth(1).and_then(|text| text.parse().ok()).unwrap_or(2.0);
    for &game in GameKind::ALL {
        let mut best = 0.0_f64;
        for _ in 0..RUNS {
            best = best.max(steps_per_second(game.into(), seconds / f64::from(RUNS))?);
        }
        println!(r#"{{"name": "rust/{game}/state", "unit": "steps", "total_wall": {best:.0}}}"#);
    }
    Ok(())
}
