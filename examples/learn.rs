//! Learns a game's weights by self-play: `learn GAME GENERATIONS FILE`. See `make weights`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, game, generations, path] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: learn GAME GENERATIONS FILE".into());
    };
    let mut written = Ok(());
    outflank::learn(game.parse()?, generations.parse()?, |generation, error, weights| {
        if generation.is_multiple_of(10) {
            eprintln!("{game}: generation {generation}, error {error:.4} on new games");
        }
        written = std::fs::write(path, weights);
    });
    Ok(written?)
}
